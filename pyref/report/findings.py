"""`results.json`: what the page says, at full precision."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pyref.parity import Comparison
from pyref.parity.references import as_json, json_number
from pyref.report.templating import results_json
from pyref.studies import Reproduction
from pyref.studies.published import FigureCheck


def findings_json(reproductions: Sequence[Reproduction]) -> str:
    return results_json(
        passed=all(reproduction.passed for reproduction in reproductions),
        studies={reproduction.name: _study(reproduction) for reproduction in reproductions},
    )


def _study(reproduction: Reproduction) -> dict[str, Any]:
    parts = reproduction.parts
    return {
        "passed": reproduction.passed,
        "synthetic": not reproduction.datasets,
        "data": [asdict(dataset) for dataset in reproduction.datasets],
        "notes": reproduction.notes,
        "scores": {
            title: table.astype(float).map(json_number).to_dict("index")
            for title, table in reproduction.tables.items()
        },
        "figures": {name: _figure(check) for name, check in reproduction.figures.items()},
        "claims": [asdict(claim) | {"verdict": claim.verdict} for claim in reproduction.claims],
        "comparisons": [
            {"title": part.title, **comparison_json(part.comparison)} for part in parts
        ],
        "runs": [as_json(run) for part in parts for run in (part.ours, part.theirs)],
    }


def _figure(check: FigureCheck) -> dict[str, Any]:
    return {
        "label": check.figure.label,
        "published": check.figure.statement,
        "values": {engine: json_number(found.value) for engine, found in check.measured.items()},
        "central_95": check.central_range,
        "level": check.figure.level,
        "verdict": check.verdict,
    }


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "candidate": comparison.candidate,
        "reference": comparison.reference,
        "passed": comparison.passed,
        "summary": str(comparison),
        "checks": [
            asdict(check) | {"largest_difference": json_number(check.largest_difference)}
            for check in comparison.checks
        ],
    }
