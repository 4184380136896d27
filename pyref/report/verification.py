"""What `pyref verify` found, as a table, a page and JSON."""

from pathlib import Path
from typing import Any

import pandas as pd

from pyref.parity.verification import Finding, Verdict, Verification
from pyref.protocol.scripts import Note
from pyref.report.findings import comparison_json
from pyref.report.templating import fill, results_json, write_files


def write_verification(verification: Verification, folder: Path) -> None:
    page = fill("verification.html", found=verification, lines=finding_table(verification))
    write_files(
        folder, page, results_json(passed=verification.passed, verification=_json(verification))
    )


def finding_table(verification: Verification) -> pd.DataFrame:
    rows = [
        (str(each.place), each.function, _calls(each), f"{each.values:,}", each.verdict.value)
        for each in verification.findings
    ]
    return pd.DataFrame(rows, columns=["Line", "Call", "Times", "Values compared", "Verdict"])


def _calls(finding: Finding) -> str:
    worst, total = finding.tally[finding.verdict], finding.tally.total()
    return f"{total:,}" if worst == total else f"{worst:,} of {total:,}"


def _json(verification: Verification) -> dict[str, Any]:
    def remark(note: Note) -> dict[str, Any]:
        return {**note.place._asdict(), "text": note.text}

    return {
        "subject": verification.subject,
        "versions": verification.versions,
        "calls": {verdict: verification.tally[verdict] for verdict in Verdict},
        "error": verification.error and remark(verification.error),
        "notes": [remark(note) for note in verification.notes],
        "findings": [
            {
                **finding.place._asdict(),
                "function": finding.function,
                "verdict": finding.verdict,
                "calls": dict(finding.tally),
                "detail": finding.detail,
                "comparison": finding.comparison and comparison_json(finding.comparison),
            }
            for finding in verification.findings
        ],
    }
