"""Rewrite the manual's table from the registry: `python -m parity_tests.methods_page`."""

import re
from pathlib import Path

from benchmarks.timing import markdown_table
from pyref.caret.methods import METHODS
from pyref.caret.methods.record import NO_PARAMETER
from pyref.core.paths import write_atomically

PAGE = Path(__file__).parents[1] / "docs" / "methods.md"


def _row(name, method):
    tuned = [f"`{parameter}`" for parameter in method.parameters if parameter != NO_PARAMETER]
    extras = {"weights": method.takes_weights, "gaps": method.takes_missing, "oob": method.oob}
    return {
        "Method": f"`{name}`",
        "Estimator": f"`{method.estimator.__name__}`",
        "Tunes": ", ".join(tuned),
        "Also takes": ", ".join(extra for extra, is_taken in extras.items() if is_taken),
        "Matches": method.package,
        "Level": method.level,
        "What differs": method.differs,
    }


def rewritten():
    table = markdown_table([_row(name, METHODS[name]) for name in sorted(METHODS, key=str.lower)])
    page = PAGE.read_text(encoding="utf-8")
    return re.sub(r"^\| Method \|.*?\|(?=\n\n)", lambda _: table, page, count=1, flags=re.M | re.S)


if __name__ == "__main__":
    write_atomically(PAGE, rewritten())
