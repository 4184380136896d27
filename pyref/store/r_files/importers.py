"""Finding what turns an R model into one of ours.

Each module of `models` may have either of two tables, and is found without being listed:

- `IMPORTERS`, by an object's first R class, of functions from the object to what predicts as it
  does. Later classes are not tried, since a glm is also an lm but predicts otherwise.
- `FINAL_MODELS`, by caret's method, of functions from a `FinalModel` to an estimator whose
  `predict_design` takes those columns in that order.

An importer raises InputError for whatever it cannot reproduce. It must check every position that a
kernel will follow, since kernels do not check bounds.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.families import import_families
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.unpacking import refusing_damage


class FinalModel(NamedTuple):
    """The model inside a `train` object, with what only `train` knows of it."""

    saved: RObject
    columns: tuple[Column, ...]
    """What it was given: after a formula's expansion, and after preprocessing."""
    tuning: dict[str, Any]
    """`bestTune`."""


@cache
def _table(name: str) -> dict[str, Callable[[Any], Any]]:
    families = import_families("pyref.store.r_files.models")
    return {key: value for family in families for key, value in getattr(family, name, {}).items()}


def is_model(saved: RObject) -> bool:
    return bool(saved.classes) and saved.kind in _table("IMPORTERS")


def import_model(saved: RObject) -> Any:
    if not is_model(saved):
        known = ", ".join(sorted(_table("IMPORTERS"), key=str.casefold))
        raise InputError(f"pyref cannot open an R object of class {saved.kind}. It opens: {known}.")
    with refusing_damage(f"The saved {saved.kind} is incomplete"):
        return _table("IMPORTERS")[saved.kind](saved)


def final_model_importer(method: str) -> Callable[[FinalModel], Any]:
    if method not in _table("FINAL_MODELS"):
        known = ", ".join(sorted(_table("FINAL_MODELS"), key=str.casefold))
        raise InputError(
            f"pyref cannot open a fit of caret's method {method!r}. It opens: {known}."
        )
    return _table("FINAL_MODELS")[method]
