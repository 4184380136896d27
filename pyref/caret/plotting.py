"""caret's plots. matplotlib is imported only when one is made."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyref.caret.chosen import is_chosen, varying_parameters
from pyref.caret.differences import t_tests
from pyref.caret.display import formatted
from pyref.caret.printing import scheme_name
from pyref.core.errors import InputError, require_choice, require_count, require_positive

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pyref.caret.result import TrainResult

_MOST_LINES = 12
_MOST_PANELS = 24


def plot_tuning(fit: "TrainResult", metric: str | None = None) -> "Figure":
    """Each candidate's score, with the chosen one ringed.

    The parameter with the most values runs along the axis, the next makes lines, and the others
    panels. Candidates too scattered for that, as from a random search, are shown as points against
    each parameter in turn.
    """
    from pyref.plots.scores import Candidates, tuning

    counts, results = varying_parameters(fit), fit.results
    if not counts:
        raise InputError("There is nothing to plot: no tuning parameter took more than one value.")
    metric = fit.metric if metric is None else metric
    require_choice("metric", metric, [name for name in results if name not in fit.best_tune])
    scores, chosen = results[metric].to_numpy(float), is_chosen(fit, results)
    along, *others = sorted(counts, key=lambda name: -counts[name])
    lines, titles = _labels(results, others[:1]), _labels(results, others[1:])

    def panel(name: str, rows: np.ndarray, title: str, lines: np.ndarray | None) -> Candidates:
        values = results[name]
        x = values.to_numpy(float) if values.dtype.kind in "iuf" else np.array(_texts(values))
        return Candidates(title, name, x[rows], scores[rows], chosen[rows], lines)

    n_curves = len(set(zip(lines, titles, strict=True)))
    is_crowded = len(set(lines)) > _MOST_LINES or len(set(titles)) > _MOST_PANELS
    if is_crowded or 2 * n_curves > len(results):
        panels = [panel(name, np.arange(len(results)), "", None) for name in counts]
    else:
        rows_of = {title: np.flatnonzero(titles == title) for title in titles}
        panels = [panel(along, rows, title, lines[rows]) for title, rows in rows_of.items()]
    return tuning(panels, metric, scheme_name(fit))


def _texts(values: pd.Series) -> list[str]:
    if values.dtype == object:
        return formatted(map(str, values))
    return [formatted([value])[0] for value in values]


def _labels(results: pd.DataFrame, parameters: list[str]) -> np.ndarray:
    """Each candidate's values of some parameters, as text."""
    texts = [[f"{name} = {text}" for text in _texts(results[name])] for name in parameters]
    return np.array([", ".join(text[row] for text in texts) for row in range(len(results))])


def plot_importance(importance: pd.Series, top: int | None = None) -> "Figure":
    """What `var_imp` returned, the largest at the top. `top` limits the number of predictors."""
    from pyref.plots.scores import ranking

    if not isinstance(importance, pd.Series) or importance.empty:
        raise InputError("plot_importance takes what var_imp returns.")
    ordered = importance.sort_values(ascending=False, kind="stable")
    shown = ordered if top is None else ordered.head(require_count("top", top))
    return ranking(list(map(str, shown.index)), shown.to_numpy(float), "Importance")


def plot_resamples(scores: Mapping[str, pd.DataFrame], kind: str, conf_level: float) -> "Figure":
    """A panel for each metric. Models are ordered by their mean in the first, the least on top."""
    from pyref.plots.scores import boxes, intervals

    require_choice("kind of plot", kind, ("box", "dot"))
    require_positive("conf_level", conf_level, maximum=1)
    models = list(next(iter(scores.values())).mean().sort_values(kind="stable").index)
    if kind == "box":
        return boxes(models, {metric: table[models].to_numpy() for metric, table in scores.items()})
    estimates = {
        metric: t_tests(table[models], conf_level)[["lower", "estimate", "upper"]].to_numpy()
        for metric, table in scores.items()
    }
    return intervals(models, estimates, f"Means, with {conf_level * 100:g}% confidence intervals")
