"""Refusing a keyword, with the Python name of one that is spelled as in R."""

from collections.abc import Collection

from pyref.core.errors import InputError, unknown_name
from pyref.core.r_arguments import python_spelling

_PRINTS = "pyref prints nothing while it fits; `progress` reports how far it is"
_NO_COUNTERPART = {
    **dict.fromkeys(("verbose", "verbose_iter", "verbosity", "trace", "do_trace"), _PRINTS),
    "allow_parallel": "train's n_jobs sets the number of workers",
    "return_data": "the training rows are always kept",
    "subset": "select the rows before the call",
    **dict.fromkeys(("class_probs", "sampling"), "pyref does regression only"),
}


def require_keyword(name: str, known: Collection[str]) -> None:
    if name in known:
        return
    keyword = python_spelling(name)
    if keyword in _NO_COUNTERPART:
        raise InputError(f"Remove the argument {name}: {_NO_COUNTERPART[keyword]}.")
    raise unknown_name("argument", name, known, keyword if keyword in known else None)
