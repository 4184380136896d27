"""The parts of R's plots that take more than one call of pyplot. They draw on its current axes."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyref.r.figures import new_plot

__all__ = [
    "bin_edges",
    "density_curve",
    "facets",
    "plot_bars",
    "plot_boxes",
    "plot_correlations",
    "plot_legend",
    "plot_line",
    "plot_pairs",
    "plot_series",
    "plot_trend",
    "plotted",
]


def _pyplot() -> Any:
    import matplotlib.pyplot as plt  # slow, and most scripts that use pyref.r never need it

    return plt


def facets(table: pd.DataFrame, name: str) -> Iterator[pd.DataFrame]:
    """`facet_wrap`: gives each group's rows, once a panel is ready for them."""
    groups = table.groupby(name, observed=True)
    across = math.ceil(math.sqrt(max(len(groups), 1)))
    new_plot(whole_page=True)
    page = _pyplot().gcf()
    page.clear()
    for place, (title, rows) in enumerate(groups, start=1):
        page.add_subplot(math.ceil(len(groups) / across), across, place).set_title(title, size=9)
        yield rows


def plotted(values: Any) -> np.ndarray:
    """Any vector or matrix, flat. A factor stands as its codes."""
    return values.codes + 1 if isinstance(values, pd.Categorical) else np.ravel(values, order="F")


def bin_edges(values: Any, width: float) -> np.ndarray:
    """Edges of bins that are centred on multiples of `width`."""
    first, last = np.round(np.array([np.nanmin(values), np.nanmax(values)]) / width)
    return (np.arange(first, last + 2) - 0.5) * width


def plot_line(intercept: float, slope: float, **style: Any) -> None:
    """`abline`, which leaves the limits of the axes as they are."""
    middle = np.mean(_pyplot().xlim())
    limits = _pyplot().axis()
    _pyplot().axline((middle, intercept + slope * middle), slope=slope, **style)
    if _pyplot().gca().collections or len(_pyplot().gca().lines) > 1:
        _pyplot().axis(limits)


def plot_trend(x: Any, y: Any, **style: Any) -> None:
    """The straight line of least squares, without its band."""
    points = _points(x, y).astype(float)
    ends = [points["x"].min(), points["x"].max()]
    _pyplot().plot(ends, np.polyval(np.polyfit(points["x"], points["y"], 1), ends), **style)


def plot_series(x: Any, y: Any, *, joined: bool, by: Any = None, **style: Any) -> None:
    """Points, or lines in the order of x. `by` gives each group a colour, or numbers a scale."""
    plt, points = _pyplot(), _points(x, y, by="" if by is None else by).sort_values("x")
    if points["by"].dtype.kind in "if" and not joined:
        plt.colorbar(plt.scatter(points["x"], points["y"], s=15, c=points["by"], **style))
        return
    shape = {} if joined else {"marker": "o", "markersize": 4, "linestyle": "none"}
    for place, (name, part) in enumerate(points.groupby("by", observed=True)):
        plt.plot(part["x"], part["y"], label=str(name), **{"color": f"C{place}", **shape, **style})
    if by is not None and plt.gca().get_legend() is None:
        plt.legend()


def plot_bars(x: Any, y: Any = 1, **style: Any) -> None:
    """A bar for each value of x, as high as the sum of its y."""
    heights = _points(x, y).groupby("x", observed=True)["y"].sum()
    _pyplot().bar(list(map(str, heights.index)), heights, **style)


def plot_boxes(values: Any, groups: Any = None) -> None:
    """A box for each group, or for each numeric column of a table."""
    if groups is None:
        parts = dict(pd.DataFrame(values).select_dtypes("number").items())
    else:
        parts = dict(iter(_points(groups, values).groupby("x", observed=True)["y"]))
    if parts:
        _pyplot().boxplot([part.dropna() for part in parts.values()])
        names = list(map(str, parts)) if list(parts) != [0] else [""]
        _pyplot().xticks(range(1, len(parts) + 1), names, rotation=90 if len(parts) > 6 else 0)


def plot_legend(labels: Any, colors: Any) -> None:
    from matplotlib.patches import Patch

    names, shades = np.ravel(labels), np.ravel(colors)
    keys = [Patch(color=shades[i % len(shades)], label=str(name)) for i, name in enumerate(names)]
    _pyplot().legend(handles=keys)


def _points(x: Any, y: Any, **more: Any) -> pd.DataFrame:
    columns = {"x": x, "y": y, **more}
    return pd.DataFrame({name: getattr(v, "array", v) for name, v in columns.items()}).dropna()


def density_curve(values: Any) -> tuple[np.ndarray, np.ndarray]:
    """Points on a Gaussian density with R's default bandwidth. It is for drawing, not exact."""
    from scipy.stats import iqr, norm

    x = pd.Series(values, dtype=float).dropna().to_numpy()
    spread = min(x.std(ddof=1), iqr(x) / 1.34) or x.std(ddof=1) or abs(x[0]) or 1
    width = 0.9 * spread * len(x) ** -0.2
    counts, edges = np.histogram(x, 1024)
    grid = np.linspace(x.min() - 3 * width, x.max() + 3 * width, 512)
    return grid, norm.pdf(grid[:, None], (edges[1:] + edges[:-1]) / 2, width) @ counts / len(x)


def plot_pairs(table: pd.DataFrame, color: Any = "black") -> None:
    """`pairs`: every column against every other, as cells of one pair of axes."""
    plt = _pyplot()
    new_plot(whole_page=True)
    count = table.shape[1]
    numbers = table.apply(lambda c: c if c.dtype.kind in "if" else c.astype("category").cat.codes)
    places = (0.08 + 0.84 * (numbers - numbers.min()) / (numbers.max() - numbers.min())).to_numpy()
    for down, across in np.ndindex(count, count):
        if down == across:
            name = str(table.columns[down])
            plt.text(
                down + 0.5, -down - 0.5, name, ha="center", va="center", size=min(12, 90 / count)
            )
        else:
            x, y = across + places[:, across], places[:, down] - down - 1
            plt.scatter(x, y, s=24 / count, c=color, linewidths=0, rasterized=True)
    plt.xticks(range(count + 1), [])
    plt.yticks(range(-count, 1), [])
    plt.axis((0, count, -count, 0))
    plt.grid()


def plot_correlations(matrix: pd.DataFrame, part: str = "full", numbers: bool = False) -> None:
    """`corrplot` as a heat map, in the matrix's own order. `part` may be "upper" or "lower"."""
    plt = _pyplot()
    new_plot()
    values = matrix.to_numpy(float)
    above = np.triu(np.ones(values.shape, bool), 1)
    hidden = {"upper": above.T, "lower": above}.get(part, False)
    values = np.where(hidden, np.nan, values)
    plt.colorbar(plt.imshow(values, cmap="RdBu", vmin=-1, vmax=1), shrink=0.8)
    size = min(10, 150 / len(values))
    plt.xticks(range(matrix.shape[1]), list(matrix.columns), rotation=90, size=size)
    plt.yticks(range(matrix.shape[0]), list(matrix.index), size=size)
    for (down, across), value in np.ndenumerate(values):
        if numbers and not np.isnan(value):
            shade = "white" if abs(value) > 0.6 else "black"
            text, small = f"{value:.2f}", min(10, 80 / len(values))
            plt.text(across, down, text, ha="center", va="center", size=small, color=shade)
