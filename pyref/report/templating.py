"""Filling a template. Text is always escaped, and figures are embedded."""

import base64
import io
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rc_context
from matplotlib.figure import Figure

from pyref import __version__
from pyref.core.paths import write_atomically
from pyref.report import tables

FILES = ("report.html", "results.json")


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
        "formatted": tables.formatted,
        "claim_table": tables.claim_table,
        "figure_table": tables.figure_table,
        "stage_table": tables.stage_table,
        "tally": lambda checks: Counter(check.verdict for check in checks),
    }
    return environment.get_template(template).render(version=__version__, **content)


def write_files(folder: Path, page: str, findings: str) -> None:
    """Both come ready, so that a fault in making one cannot leave it out of step with the other."""
    for name, text in zip(FILES, (page, findings), strict=True):
        write_atomically(folder / name, text)


def _data_uri(figure: Figure) -> str:
    drawing = io.BytesIO()
    with rc_context({"svg.hashsalt": "pyref"}):  # the same results give the same page
        figure.savefig(drawing, format="svg", dpi=160, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
