"""The headline scores of a study file's models, from any engine's results."""

from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.metrics import CARET_METRICS, r2
from pyref.models.network.division import TEST
from pyref.parity.study_files import StudyFile
from pyref.protocol import Key, Networks, Results, SupportVectors, Train

_METRICS = CARET_METRICS | {"R2": r2}
COLUMNS = ("Method", "Resampled RMSE", "Test rows", "RMSE", "MAE", "R2", "Rsquared", "Settings")


def scores(file: StudyFile, results: Results) -> pd.DataFrame:
    """One row for each model. RMSE, MAE, R2 and Rsquared are of test rows only, and else NaN."""
    observed, rows = file.response.evaluate(file.table).to_numpy(float), {}
    test, predictions = held_out_predictions(file, results)
    for model in file.models:
        row: dict[str, Any] = {"Method": file.sections.models[model.name].method}
        if isinstance(model, Networks):
            row |= _network(model, results, observed)
        else:
            row |= _tuning(model, results) if isinstance(model, Train) else _given(model)
            row["Test rows"] = len(test)
        if model.name in predictions:
            row |= {name: float(of(predictions[model.name], test)) for name, of in _METRICS.items()}
        rows[model.name] = row
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="Model"), list(COLUMNS))


def held_out_predictions(file: StudyFile, results: Results) -> tuple[Floats, dict[str, Floats]]:
    """The target on the test rows, and each model's predictions. A network records none."""
    rows, predictions = file.splits_in(results).test, {}
    for model in file.models if rows.size else []:
        if isinstance(model, Train):
            predictions[model.name] = results.values(model.name, "prediction")
        elif isinstance(model, SupportVectors):
            predictions[model.name] = results.values(model.name, "optimum", "prediction")[rows]
    return file.response.evaluate(file.table).to_numpy(float)[rows], predictions


def candidates(model: Train, results: Results) -> pd.DataFrame:
    """caret's table of resampled scores, which is empty if there was no resampling."""
    if Key(model.name, "grid", "columns") not in results.records:
        return pd.DataFrame()
    columns = {
        key.part: results.values(*key)
        for key in results.records
        if key.step == model.name and key.quantity in ("grid", "results") and key.part != "columns"
    }
    return pd.DataFrame(columns)


def best_tune(model: Train, results: Results) -> dict[str, float]:
    keys = [key for key in results.records if key[:2] == (model.name, "tuning")]
    return {key.part: results.number(*key) for key in keys}


def _tuning(model: Train, results: Results) -> dict[str, Any]:
    chosen, table = best_tune(model, results), candidates(model, results)
    row: dict[str, Any] = {"Settings": _settings(chosen)}
    if len(table):
        is_chosen = (table[list(chosen)] == pd.Series(chosen)).all(axis=1)
        row["Resampled RMSE"] = table["RMSE"][is_chosen].iloc[0]
    return row


def _given(model: SupportVectors) -> dict[str, Any]:
    return {"Settings": f"{model.kernel}, {_settings({'C': model.C, 'epsilon': model.epsilon})}"}


def _settings(values: dict[str, float]) -> str:
    return ", ".join(f"{name} = {value:.4g}" for name, value in values.items())


def _network(model: Networks, results: Results, observed: Floats) -> dict[str, Any]:
    """The training and epoch with the least validation error or, with none, training error."""
    histories = [
        results.values(model.name, "steps", str(number + 1))[:-1].reshape(-1, 4)
        for number in range(model.count)
    ]
    errors = [np.where(np.isnan(each[:, 1]), each[:, 0], each[:, 1]) for each in histories]
    best = int(np.argmin([each.min() for each in errors]))
    epoch = int(np.argmin(errors[best]))
    roles = results.values(model.name, "rows", "roles").reshape(model.count, -1)[best]
    test, test_error = observed[roles == TEST], histories[best][epoch, 2]
    sizes = "-".join(map(str, model.design.hidden_sizes))
    return {
        "Settings": f"{sizes} hidden, training {best + 1} of {model.count}, epoch {epoch}",
        "Test rows": len(test),
        "RMSE": np.sqrt(test_error),
        "R2": 1 - test_error / test.var() if len(set(test)) > 1 else np.nan,
    }
