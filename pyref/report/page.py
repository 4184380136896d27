"""The page of one or more studies."""

from collections.abc import Sequence
from pathlib import Path

from pyref.report import clay, site, spt
from pyref.report.findings import findings_json
from pyref.report.templating import fill, write_files
from pyref.studies import Reproduction

_CONTENT = {"spt": spt.content, "clay": clay.content, "site": site.content}


def write_report(reproductions: Sequence[Reproduction], folder: Path) -> None:
    write_files(folder, render(reproductions), findings_json(reproductions))


def render(reproductions: Sequence[Reproduction]) -> str:
    studies = [(study, _CONTENT[study.name](study)) for study in reproductions]
    return fill("studies.html", studies=studies)
