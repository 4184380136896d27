"""Filling a template. Text is always escaped, and figures are embedded."""

import base64
import io
import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pyref import __version__
from pyref.core.paths import write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILES = ("report.html", "results.json")
FORMAT_VERSION = 1
_TABLES = ("formatted", "claim_table", "figure_table", "stage_table")


def results_json(**findings: Any) -> str:
    content = {"format_version": FORMAT_VERSION, "pyref": __version__, **findings}
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def fill(template: str, **content: Any) -> str:
    environment = Environment(
        loader=PackageLoader("pyref.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "data_uri": _data_uri,
        "fixed": lambda value, decimals=2: f"{value:.{decimals}f}".replace("-", "−"),
        **{name: partial(_table, name) for name in _TABLES},
        "tally": lambda checks: Counter(check.verdict for check in checks),
    }
    return environment.get_template(template).render(version=__version__, **content)


def write_files(folder: Path, page: str, findings: str) -> None:
    """Both come ready, so that a fault in making one cannot leave it out of step with the other."""
    for name, text in zip(FILES, (page, findings), strict=True):
        write_atomically(folder / name, text)


def _table(name: str, *arguments: Any) -> Any:
    from pyref.report import tables  # it loads every model, and a migration's page needs none

    return getattr(tables, name)(*arguments)


def _data_uri(figure: "Figure") -> str:
    from matplotlib import rc_context

    drawing = io.BytesIO()
    with rc_context({"svg.hashsalt": "pyref"}):  # the same results give the same page
        figure.savefig(drawing, format="svg", dpi=160, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
