"""What `pyref migrate` did, as a page and JSON."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pyref.migrate.checking.findings import Check
from pyref.migrate.migration import Migration
from pyref.migrate.translation import Statement, Status
from pyref.report.templating import fill, results_json, write_files


class Line(NamedTuple):
    number: int
    text: str
    status: str
    """The worst of the statements that begin on it."""
    remarks: list[str]


def write_migrations(subject: Path, migrations: Sequence[Migration], folder: Path) -> None:
    passed = not any(done.status for done in migrations)
    scripts = [(done, _lines(done)) for done in migrations]
    page = fill("migration.html", subject=subject.resolve().name, passed=passed, scripts=scripts)
    write_files(folder, page, results_json(passed=passed, scripts=list(map(_json, migrations))))


def _lines(done: Migration) -> list[Line]:
    if done.translation is None:
        return []
    by_line: dict[int, list[Statement]] = defaultdict(list)
    for statement in done.translation.statements:
        by_line[statement.line].append(statement)
    lines = []
    for number, text in enumerate(re.split(r"\r\n|\r|\n", done.original.rstrip()), start=1):
        status = max((each.status for each in by_line[number]), key=list(Status).index, default="")
        reasons = dict.fromkeys(each.reason for each in by_line[number] if each.reason)
        lines.append(Line(number, text, status, list(reasons)))
    return lines


def _json(done: Migration) -> dict[str, Any]:
    found = {"script": str(done.options.script), "passed": not done.status}
    if (translation := done.translation) is None:
        return found | {"error": done.error}
    return found | {
        "output": str(done.options.output),
        "tally": done.tally,
        "statements": [each._asdict() for each in translation.statements],
        "advice": [each._asdict() for each in translation.advice],
        "needs": translation.needs,
        "exported": list(map(str, done.exported)),
        "verification": done.check and _check_json(done.check),
    }


def _check_json(check: Check) -> dict[str, Any]:
    return {
        "passed": check.passed,
        "summary": check.summary,
        "error": check.error or None,
        "baseline": check.baseline and str(check.baseline),
        "versions": check.versions,
        "notes": check.notes,
        "variables": [each._asdict() for each in check.findings],
    }
