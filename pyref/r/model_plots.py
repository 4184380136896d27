"""randomForest's plots."""

import warnings
from typing import Any

import numpy as np

from pyref import caret, models, r
from pyref.core.errors import PyrefWarning
from pyref.r.model_parts import forest_importance

__all__ = ["plot_errors", "plot_forest"]


def plot_forest(forest: Any, n_var: int = 30, type: int | None = None, scale: bool = True) -> Any:
    """`varImpPlot`: a page for each measure, which it returns."""
    measures = forest_importance(forest, type, scale)
    for name, scores in measures.items():
        figure = caret.plot_importance(scores, top=min(n_var, len(scores)))
        figure.axes[0].set_xlabel(name)
        r.show_figure(figure)
    return measures


def plot_errors(model: Any) -> None:
    """`plot(forest)`: the out-of-bag error as trees are added."""
    import matplotlib.pyplot as plt

    if not isinstance(model, models.RandomForest):
        warnings.warn(f"pyref has no plot of a {type(model).__name__}.", PyrefWarning, stacklevel=2)
        return
    r.new_plot()
    plt.plot(np.arange(len(model.mse_)) + 1, model.mse_)
    plt.gca().set(xlabel="trees", ylabel="Error")
