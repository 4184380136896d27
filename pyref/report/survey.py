"""The files that `pyref site` writes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from pyref import plots
from pyref.core.paths import write_atomically
from pyref.geotech import Boreholes
from pyref.geotech.site import Grid, SiteModel
from pyref.parity.references import json_number
from pyref.report import ground
from pyref.report.templating import fill, results_json
from pyref.tables.writing import csv_text

FILES = ("report.html", "results.json", "rows.csv", "points.csv", "grid.csv", "grid.vtk")
_PREDICTED = {
    "N": "N_predicted",
    "lower": "N_lower",
    "upper": "N_upper",
    "distance": "borehole_distance",
}


@dataclass(frozen=True)
class Survey:
    boreholes: Boreholes
    corrections: Sequence[str]
    model: SiteModel


def _with_predictions(model: SiteModel, places: pd.DataFrame, shown: pd.DataFrame) -> pd.DataFrame:
    """The columns of `shown`, then the predictions under names that do not clash with them."""
    predicted = model.predict(places.dropna()).reindex(places.index)
    predicted = predicted.fillna({"masked": "x, y or depth is missing"}).round(2)
    predicted = predicted.rename(columns=_PREDICTED)
    while clashes := predicted.columns.intersection(shown.columns).tolist():
        predicted = predicted.rename(columns={name: f"{name}_" for name in clashes})
    return pd.concat([shown.reset_index(drop=True), predicted.reset_index(drop=True)], axis=1)


def write_survey(
    survey: Survey, grid: Grid | None, points: pd.DataFrame | None, folder: Path
) -> list[str]:
    """Write the files, none until all are ready, and return their names."""
    boreholes, model = survey.boreholes, survey.model
    views = ground.views(boreholes, model, boreholes.tests)
    measured, held_out = boreholes.tests["N"].to_numpy(float), model.best_.held_out
    findings = {
        "corrections": list(survey.corrections),
        "account": views["account"].to_dict("records"),
        "models": model.comparison_.to_dict("index"),
        "chosen": model.best_.candidate.name,
        "level": model.level,
        "max_distance": model.reach_.max_distance,
        "refusals": {name: json_number(float(v)) for name, v in asdict(views["refusals"]).items()},
    }
    page = fill(
        "survey.html",
        survey=survey,
        ground=views,
        agreement=plots.agreement(measured, {"Held-out boreholes": held_out}, "N"),
    )
    files: dict[str, str | bytes] = {
        "report.html": page,
        "results.json": results_json(**findings),
        "rows.csv": csv_text(boreholes.rows),
    }
    if points is not None:
        files["points.csv"] = csv_text(
            _with_predictions(model, points.index.to_frame(index=False), points)
        )
    if grid is not None:
        places = grid.places()
        nodes = _with_predictions(model, places, places.round(6))
        files |= {
            "grid.csv": csv_text(nodes),
            "grid.vtk": grid.as_vtk(nodes[list(_PREDICTED.values())]),
        }
    for name, content in files.items():
        write_atomically(folder / name, content)
    return list(files)
