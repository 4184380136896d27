"""From held-out predictions to caret's tables, and to the choice of a tuning."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.control import TrainControl
from pyref.caret.grids import order_by
from pyref.caret.methods import Method
from pyref.caret.resampling import Resample
from pyref.caret.selection import SELECTION_RULES
from pyref.caret.summaries import Summary
from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError

_SHARE_IN_A_BOOTSTRAP = 1 - math.exp(-1)


@dataclass(frozen=True)
class Scores:
    """How each candidate of a grid did."""

    grid: pd.DataFrame
    resamples: list[Resample]
    summary: Summary
    by_resample: Floats | None
    """By resample, candidate and metric. Leave-one-out has none: it pools its predictions."""
    predictions: Floats | None
    """By candidate and held-out row, if they are kept."""
    apparent: Floats | None
    """By candidate and metric, on the rows that were fitted. Only boot632 has them."""

    @classmethod
    def collect(
        cls,
        grid: pd.DataFrame,
        resamples: list[Resample],
        summary: Summary,
        predictions: Iterable[Floats],
        control: TrainControl,
    ) -> "Scores":
        """For boot632, `predictions` begin with those of a fit to all rows."""
        is_pooled, by_resample, kept = control.method == "LOOCV", [], []
        predictions, apparent = iter(predictions), None
        if control.method == "boot632":
            apparent = summary.scores(next(predictions), np.arange(len(summary.target)))
        for predicted, resample in zip(predictions, resamples, strict=True):
            if not is_pooled:
                by_resample.append(summary.scores(predicted, resample.held_out))
            if is_pooled or control.predictions_kept != "none":
                kept.append(predicted)
        scores = None if is_pooled else np.array(by_resample)
        return cls(grid, resamples, summary, scores, np.hstack(kept) if kept else None, apparent)

    def results(self) -> pd.DataFrame:
        """Each candidate's means and standard deviations, over the resamples where it has any."""
        columns = self._tunings(np.arange(len(self.grid)))
        if self.by_resample is None:
            assert self.predictions is not None
            pooled = self.summary.scores(self.predictions, self._held_out_rows())
            return pd.DataFrame(columns | self._named(pooled))
        means, spreads = _means_and_spreads(self.by_resample)
        columns |= self._named(means) | self._named(spreads, "SD")
        if self.apparent is not None:
            blend = _SHARE_IN_A_BOOTSTRAP * means + (1 - _SHARE_IN_A_BOOTSTRAP) * self.apparent
            columns |= self._named(blend) | self._named(self.apparent, "Apparent")
        return pd.DataFrame(columns)

    def resample_table(self, which: str, best: int) -> pd.DataFrame | None:
        if which == "none" or self.by_resample is None:
            return None
        candidates = self._candidates(which, best)
        columns = self._named(np.concatenate(self.by_resample[:, candidates]))
        if which == "all":
            columns |= self._tunings(np.tile(candidates, len(self.resamples)))
        return pd.DataFrame(columns | {"Resample": np.repeat(self._names(), len(candidates))})

    def prediction_table(self, which: str, best: int) -> pd.DataFrame | None:
        if self.predictions is None:
            return None
        candidates, rows = self._candidates(which, best), self._held_out_rows()
        names = np.repeat(self._names(), [len(resample.held_out) for resample in self.resamples])
        return pd.DataFrame(
            {"pred": self.predictions[candidates].ravel()}
            | self.summary.columns(np.tile(rows, len(candidates)))
            | self._tunings(np.repeat(candidates, len(rows)))
            | {"Resample": np.tile(names, len(candidates))}
        )

    def _named(self, scores: Floats, suffix: str = "") -> dict[str, Any]:
        return {name + suffix: s for name, s in zip(self.summary.names, scores.T, strict=True)}

    def _candidates(self, which: str, best: int) -> Ints:
        return np.array([best]) if which == "final" else np.arange(len(self.grid))

    def _tunings(self, candidates: Ints) -> dict[str, Any]:
        # Without the type, pandas would read ["sqrt", None] as text with a gap.
        return {
            name: pd.Series(values.to_numpy()[candidates], dtype=values.dtype)
            for name, values in self.grid.items()
        }

    def _names(self) -> np.ndarray:
        return np.array([resample.name for resample in self.resamples], object)

    def _held_out_rows(self) -> Ints:
        return np.concatenate([resample.held_out for resample in self.resamples])


def _means_and_spreads(scores: Floats) -> tuple[Floats, Floats]:
    """Along the first axis, leaving out NaN. NumPy's own would warn where too few are left."""
    is_known = ~np.isnan(scores)
    counts = is_known.sum(axis=0)
    with np.errstate(invalid="ignore"):
        means = scores.sum(axis=0, where=is_known) / counts
        squares = np.sum((scores - means) ** 2, axis=0, where=is_known)
        return means, np.sqrt(squares / np.maximum(counts - 1, 0))


def choose(
    results: pd.DataFrame, method: Method, metric: str, maximize: bool, rule: str, n_resamples: int
) -> int:
    """The chosen row of `results`. Among equals it is the simplest."""
    order = order_by(results, method.simplest_first, method.descending)
    losses = results[metric].to_numpy()[order] * (-1 if maximize else 1)
    if np.isnan(losses).all():
        raise InputError(
            f"{metric} is undefined for every candidate, as when the held-out targets or "
            "predictions do not vary. Use larger folds or another metric."
        )
    spreads = np.broadcast_to(results.get(f"{metric}SD", np.nan), len(order))[order]
    return int(order[SELECTION_RULES[rule](losses, spreads / np.sqrt(n_resamples))])
