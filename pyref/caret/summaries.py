"""Scoring predictions: caret's three measures, or a summary function of the user's."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError
from pyref.core.inputs import Accepts, as_target
from pyref.core.metrics import CARET_METRICS

SummaryFunction: TypeAlias = Callable[[pd.DataFrame], "Mapping[str, float] | pd.Series"]
"""From a table of `pred`, `obs`, any `weights`, and `rowIndex`, to named scores."""


def post_resample(pred: Any, obs: Any) -> pd.Series:
    """`postResample`: RMSE, Rsquared and MAE, over the rows that have a prediction."""
    if len(pred) != len(obs):
        raise InputError(f"There are {len(pred)} predictions but {len(obs)} observations.")
    predicted = as_target(pred, len(pred), Accepts(missing_targets=True))
    summary = Summary(as_target(obs, len(obs)))
    return pd.Series(summary.scores(predicted[None], np.arange(len(obs)))[0], summary.names)


def weighted_summary(data: pd.DataFrame) -> dict[str, float]:
    """A summary function that weights the scores by `train`'s case weights: wRMSE and wMAE."""
    if "weights" not in data:
        raise InputError("weighted_summary needs train's weights.")
    errors, weights = (data["pred"] - data["obs"]).to_numpy(), data["weights"].to_numpy()
    shares = weights / (weights.sum() or np.nan)
    return {"wRMSE": np.sqrt(shares @ errors**2), "wMAE": shares @ np.abs(errors)}


class Summary:
    """Scores predictions of some rows of one target."""

    def __init__(
        self, target: Floats, weights: Floats | None = None, function: SummaryFunction | None = None
    ) -> None:
        self.target, self.weights, self._function = target, weights, function
        self.names = list(CARET_METRICS)
        if function:  # a trial gives the names, and shows a fault before any model is fitted
            self.names = list(self._call(np.roll(target, 1), np.arange(len(target))))

    def columns(self, rows: Ints) -> dict[str, Any]:
        """What caret lists beside the predictions of `rows`."""
        weights = {} if self.weights is None else {"weights": self.weights[rows]}
        return {"obs": self.target[rows], **weights, "rowIndex": rows}

    def scores(self, predicted: Floats, rows: Ints) -> Floats:
        """By candidate and name. A row without a prediction is left out."""
        is_known = ~np.isnan(predicted)
        if self._function is None and len(rows) and is_known.all():
            return self._default(predicted, rows)
        scores = np.full((len(predicted), len(self.names)), np.nan)
        for candidate in np.flatnonzero(is_known.any(axis=1)):
            score, known = self._own if self._function else self._default, is_known[candidate]
            scores[candidate] = score(predicted[candidate, known], rows[known])
        return scores

    def _default(self, predicted: Floats, rows: Ints) -> Floats:
        observed = self.target[rows]
        return np.array([metric(predicted, observed) for metric in CARET_METRICS.values()]).T

    def _own(self, predicted: Floats, rows: Ints) -> Floats:
        scores = self._call(predicted, rows)
        if scores.keys() != set(self.names):
            raise InputError(f"summary_function gave {self.names} once, and then {list(scores)}.")
        return np.array([scores[name] for name in self.names], float)

    def _call(self, predicted: Floats, rows: Ints) -> dict[str, Any]:
        assert self._function is not None
        given = self._function(pd.DataFrame({"pred": predicted, **self.columns(rows)}))
        scores = dict(given) if isinstance(given, Mapping | pd.Series) else {}
        if not scores or not all(
            isinstance(name, str) and isinstance(score, Real) for name, score in scores.items()
        ):
            raise InputError(
                f'summary_function must return named numbers, as in {{"MAPE": 0.1}}, not {given!r}.'
            )
        return scores
