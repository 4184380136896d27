"""MATLAB's arguments to plots, in the forms that matplotlib takes."""

from typing import Any

import numpy as np

from pyref.matlab.runtime.text import num2str
from pyref.matlab.runtime.values import flat, floats, is_cell, numel


def lines(value: Any) -> str:
    """A label, which may be a cell array of lines."""
    return "\n".join(map(lines, flat(value))) if is_cell(value) else num2str(value)


def series(value: Any) -> Any:
    """What to plot: a vector as one line, or a line for each column of a matrix."""
    return np.atleast_1d(floats(value).squeeze())


def xy(x: Any, y: Any = None) -> tuple[Any, Any]:
    """Points to plot. Alone, values are drawn against 1, 2, 3 and so on."""
    if y is None:
        return np.arange(1, len(series(x)) + 1), series(x)
    x, y = series(x), series(y)
    return x, y if len(x) == len(y) else y.T


def bar(axes: Any, x: Any, y: Any = None) -> None:
    """A group of bars for each row."""
    x, y = xy(x) if y is None or numel(y) < numel(x) else xy(x, y)
    groups = y.reshape(len(x), -1).T
    width = 0.8 / len(groups)
    for number, heights in enumerate(groups):
        axes.bar(x - 0.4 + (number + 0.5) * width, heights, width)


def set_limits(axes: Any, name: str, limits: Any) -> None:
    """`xlim`, `ylim` or `axis`. An infinite limit is left to the data."""
    ends = [end if np.isfinite(end) else None for end in series(limits)]
    axes.set(**({"xlim": ends[:2], "ylim": ends[2:4]} if name == "axis" else {name: ends}))
