"""caret's `resamples`: several fits' scores on the same resamples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyref.caret.chosen import is_chosen
from pyref.caret.differences import Differences, paired_differences
from pyref.caret.display import Block, MetricTables, Shown
from pyref.caret.lists import CaretList
from pyref.caret.plotting import plot_resamples
from pyref.caret.result import TrainResult
from pyref.core.errors import InputError, require_choice
from pyref.core.labels import dictionary_order, numbered

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Names = str | Iterable[str] | None

_STATISTICS = {
    "min": "Min.",
    "25%": "1st Qu.",
    "50%": "Median",
    "mean": "Mean",
    "75%": "3rd Qu.",
    "max": "Max.",
}


@dataclass(frozen=True, repr=False, eq=False)
class Resamples(Shown):
    scores: dict[str, pd.DataFrame]
    """For each metric, a row for each resample and a column for each model."""

    @property
    def metrics(self) -> list[str]:
        return list(self.scores)

    @property
    def models(self) -> list[str]:
        return list(self.scores[self.metrics[0]])

    @property
    def values(self) -> pd.DataFrame:
        """caret's table, with the columns Resample, rf~MAE, rf~RMSE and so on."""
        columns = {
            f"{model}~{metric}": table[model]
            for model in self.models
            for metric, table in self.scores.items()
        }
        return pd.DataFrame(columns).reset_index()

    def summary(self, metric: Names = None) -> MetricTables:
        """For each metric, every model's quartiles and mean, and its count of missing scores."""
        tables = {}
        for name, table in self._of(metric).items():
            found = table.describe().T[list(_STATISTICS)].rename(columns=_STATISTICS)
            tables[name] = found.assign(**{"NA's": table.isna().sum()})
        return MetricTables(tables, self._heading())

    def diff(
        self,
        models: Names = None,
        metric: Names = None,
        *,
        conf_level: float = 0.95,
        adjustment: str = "bonferroni",
    ) -> Differences:
        """A paired t test for each pair of models. `adjustment` is a method of R's `p.adjust`."""
        compared = _picked("model", models, self.models)
        if len(compared) < 2:
            raise InputError("Differences need at least two models.")
        scores = {name: table[compared] for name, table in self._of(metric).items()}
        return paired_differences(scores, conf_level, adjustment)

    def plot(
        self, kind: str = "box", metric: Names = None, *, conf_level: float = 0.95
    ) -> "Figure":
        """caret's `bwplot` as "box", or as "dot" its `dotplot` of means with their intervals."""
        return plot_resamples(self._of(metric), kind, conf_level)

    def _of(self, metric: Names) -> dict[str, pd.DataFrame]:
        return {name: self.scores[name] for name in _picked("metric", metric, self.metrics)}

    def _heading(self) -> str:
        count = len(self.scores[self.metrics[0]])
        return f"Models: {', '.join(self.models)}\nNumber of resamples: {count}"

    def _blocks(self) -> list[Block]:
        return [f"{self._heading()}\nPerformance metrics: {', '.join(self.metrics)}"]


def resamples(fits: Mapping[str, TrainResult] | Sequence[TrainResult]) -> Resamples:
    """Collect the scores of each fit's chosen tuning. The fits must share their resamples.

    `fits` is a dictionary, a `caret_list`, or a list, whose fits become Model1, Model2 and so on.
    """
    if isinstance(fits, Sequence):
        fits = dict(zip(numbered("Model", len(fits)), fits, strict=True))
    fits = CaretList(fits)
    if len(fits) < 2:
        raise InputError("resamples needs at least two fits.")
    tables = {name: _chosen_scores(name, fit) for name, fit in fits.items()}
    first, *others = fits
    for other in others:
        if fault := _difference(fits[first], fits[other]):
            raise InputError(
                f"{first} and {other} have different resamples, so their scores do not pair: "
                f"{fault}. Train them from the same seed, or with one TrainControl(index=...)."
            )

    return paired_scores(tables)


def paired_scores(tables: Mapping[str, pd.DataFrame]) -> Resamples:
    """From each model's scores, with a row for each resample."""
    every = {metric for table in tables.values() for metric in table}
    shared = {metric for metric in every if all(metric in table for table in tables.values())}
    if not shared:
        raise InputError("The fits have no metric in common.")
    rows = pd.Index(
        sorted(next(iter(tables.values())).index, key=dictionary_order), name="Resample"
    )
    return Resamples(
        {
            metric: pd.DataFrame({name: table[metric] for name, table in tables.items()}, rows)
            for metric in sorted(shared, key=dictionary_order)
        }
    )


def _chosen_scores(name: str, fit: TrainResult) -> pd.DataFrame:
    if fit.resample is None:
        is_dropped = fit.control.return_resamp == "none"
        cause = "return_resamp is 'none'" if is_dropped else f"{fit.control.method!r} gives none"
        raise InputError(f"{name} has no scores by resample, as {cause}.")
    chosen = fit.resample[is_chosen(fit, fit.resample)].drop_duplicates("Resample")
    return chosen.drop(columns=list(fit.best_tune), errors="ignore").set_index("Resample")


def _difference(fit: TrainResult, other: TrainResult) -> str:
    if len(fit.resamples) != len(other.resamples):
        return f"there are {len(fit.resamples)} and {len(other.resamples)}"
    counterparts = {resample.name: resample for resample in other.resamples}
    for ours in fit.resamples:
        if (theirs := counterparts.get(ours.name)) is None:
            return f"only the first has one named {ours.name}"
        for a, b in (ours.training, theirs.training), (ours.held_out, theirs.held_out):
            if not np.array_equal(np.sort(a), np.sort(b)):
                return f"{ours.name} has other rows"
    return ""


def _picked(kind: str, names: Names, known: list[str]) -> list[str]:
    picked = (
        [names] if isinstance(names, str) else list(dict.fromkeys(() if names is None else names))
    )
    for name in picked:
        require_choice(kind, name, known)
    return picked or known
