"""The files that `pyref run` writes."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context

from pyref import plots
from pyref.parity.references import as_json, json_number
from pyref.parity.study_files import StudyFile
from pyref.parity.study_scores import best_tune, candidates, held_out_predictions, scores
from pyref.protocol import Results, Train
from pyref.report.tables import formatted
from pyref.report.templating import fill, results_json, write_files

_PANELS_IN_A_ROW = 3
_MOST_CANDIDATES_SHOWN = 12


def score_table(file: StudyFile, results: Results) -> pd.DataFrame:
    """As text, without the columns that no model has."""
    table = scores(file, results).dropna(axis="columns", how="all")
    tidied = {name: {r"^nan$|\.$": ""} for name in table.select_dtypes(float)}
    return formatted(table, "#.4g").replace(tidied, regex=True)


@rc_context({"text.parse_math": False})  # a $ in a name is no formula
def write_run(file: StudyFile, results: Results, notes: list[str], folder: Path) -> None:
    observed, predictions = held_out_predictions(file, results)
    names = list(predictions)
    rows = [names[at : at + _PANELS_IN_A_ROW] for at in range(0, len(names), _PANELS_IN_A_ROW)]
    tuned = {m.name: m for m in file.models if isinstance(m, Train)}
    page = fill(
        "study_run.html",
        file=file,
        results=results,
        notes=notes,
        splits=file.splits_in(results),
        scores=score_table(file, results),
        agreements=[
            plots.agreement(observed, {name: predictions[name] for name in row}, file.response.name)
            for row in rows
        ],
        tunings={name: _tuning(model, results) for name, model in tuned.items()},
    )
    findings = {
        "title": file.title,
        "study": file.sections.source.content,
        "notes": notes,
        "scores": {
            name: {key: json_number(v) if isinstance(v, float) else v for key, v in row.items()}
            for name, row in scores(file, results).to_dict("index").items()
        },
        "tuning": {name: best_tune(model, results) for name, model in tuned.items()},
        "test_lines": file.table.index[file.splits_in(results).test].tolist(),
        "predictions": {
            name: list(map(json_number, v.tolist())) for name, v in predictions.items()
        },
        "runs": [as_json(results)],
    }
    write_files(folder, page, results_json(**findings))


def _tuning(model: Train, results: Results) -> dict[str, Any] | None:
    """The best candidates, if there were several."""
    table = candidates(model, results)
    if len(table) < 2:
        return None
    best = table.sort_values(model.metric, ascending=model.metric != "Rsquared", kind="stable")
    shown = formatted(best.head(_MOST_CANDIDATES_SHOWN), ".4g").drop(columns="index")
    return {"count": len(table), "metric": model.metric, "best": shown}
