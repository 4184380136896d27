"""What `train` found."""

from typing import Any

import numpy as np
import pandas as pd

from pyref.caret import TrainResult, var_imp
from pyref.caret.partitions import NamedRows
from pyref.core.arrays import Floats
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _tuned(fit: TrainResult) -> Description:
    resampling = _resampling(fit) if fit.control.method != "none" else {}
    final = describe(fit.pre_process) | describe(fit.final_model)
    return {**resampling, "tuning": fit.best_tune, **final}


def describe_folds(folds: NamedRows) -> dict[str, Any]:
    return {
        "names": list(folds),
        "sizes": [len(rows) for rows in folds.values()],
        "rows": np.concatenate(list(folds.values())),
    }


def _resampling(fit: TrainResult) -> Description:
    parameters = list(fit.best_tune)
    places = {resample.name: place for place, resample in enumerate(fit.resamples)}

    def by_tuning(table: pd.DataFrame) -> pd.DataFrame:
        """A fit that R saved has its rows in another order."""
        place = table["Resample"].map(places) if "Resample" in table else 0
        keys = [name for name in (*parameters, "place", "rowIndex") if name in [*table, "place"]]
        return table.assign(place=place).sort_values(keys, kind="stable").drop(columns="place")

    description: Description = {}
    if fit.resamples:
        held_out = np.concatenate(list(fit.index_out.values()))
        description["folds"] = {**describe_folds(fit.index), "held out": held_out}
    description |= {
        "grid": {"columns": list(fit.results.columns), **fit.results[parameters]},
        "seeds": {"": fit.seeds},
    }
    if fit.pred is not None:
        description["held out"] = {"": by_tuning(fit.pred)["pred"]}
    if fit.resample is not None:
        labels = [*parameters, "Resample"]
        description["resample"] = {**by_tuning(fit.resample).drop(columns=labels, errors="ignore")}
    return description | {"results": {**fit.results.drop(columns=parameters)}}


def describe_importance(fit: TrainResult, **options: Any) -> Floats:
    """In the order of the model's columns, with NaN for one that `var_imp` does not list."""
    scores = var_imp(fit, **options)
    return np.append(
        scores.reindex(fit.design.names), scores.drop(fit.design.names, errors="ignore")
    )
