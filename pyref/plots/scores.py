"""Charts of tuning, importance and resampled scores, for a user to see and save."""

import io
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.figure import Figure

from pyref.core.arrays import Bools, Floats
from pyref.plots.canvas import COLOURS, INK, panels

_SINGLE_WIDTH = 6.5


class Candidates(NamedTuple):
    """One panel of a tuning plot. Each array has an entry for each candidate."""

    title: str
    x_label: str
    x: np.ndarray
    """Numbers, or text."""
    y: Floats
    is_chosen: Bools
    lines: np.ndarray | None
    """The label of the line that joins each, or None for separate points."""


def tuning(content: Sequence[Candidates], y_label: str, heading: str) -> Figure:
    columns = 2 if len(content) == 4 else 3
    figure, axes = _panels(len(content), 4.0 if len(content) <= columns else 2.8, columns)
    labels = [label for part in content if part.lines is not None for label in part.lines]
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    legend = {}
    for panel, part in zip(axes, content, strict=True):
        panel.sharey(axes[0])
        x = np.array(list(map(_plain, part.x))) if part.x.dtype.kind == "U" else part.x
        if part.lines is None:
            panel.plot(x, part.y, "o", ms=4)
        else:
            for label in dict.fromkeys(part.lines):
                rows = np.flatnonzero(part.lines == label)
                rows = rows if x.dtype.kind == "U" else rows[np.argsort(x[rows])]
                lap, colour = divmod(places[label], len(COLOURS))
                style = ("o-", "s--")[lap % 2]
                (legend[label],) = panel.plot(x[rows], part.y[rows], style, c=COLOURS[colour], ms=4)
        (ring,) = panel.plot(x[part.is_chosen], part.y[part.is_chosen], "o", ms=12, mfc="none")
        ring.set_color(INK)
        _scale_x(panel, x)
        panel.set_xlabel(_plain(part.x_label))
        panel.set_title(_plain(part.title), fontsize=9)
    for panel in axes[::columns]:
        panel.set_ylabel(_plain(y_label))
    entries = {_plain(label): legend[label] for label in places if label} | {"chosen": ring}
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=4, frameon=False)
    figure.suptitle(_plain(heading), fontsize=10)
    return figure


def _scale_x(panel: Axes, x: np.ndarray) -> None:
    """Values spread over powers of ten get a logarithmic axis, and counts get whole ticks."""
    if x.dtype.kind == "U":
        return
    values = np.unique(x)
    if values[0] > 0 and values[-1] > max(50 * values[0], 5 * np.median(values)):
        panel.set_xscale("log")
    elif (values == values.round()).all():
        panel.locator_params("x", integer=True)


def ranking(names: Sequence[str], values: Floats, x_label: str) -> Figure:
    figure, (panel,) = _rows(names, [""], 0.25)
    panel.hlines(range(len(names)), 0, values, color=COLOURS[0], linewidth=1.2)
    panel.plot(values, range(len(names)), "o")
    panel.set_xlabel(_plain(x_label))
    return figure


def boxes(names: Sequence[str], by_label: Mapping[str, Floats]) -> Figure:
    """A panel for each array, which has a column of scores for each name."""
    figure, axes = _rows(names, list(by_label), 0.45)
    for panel, scores in zip(axes, by_label.values(), strict=True):
        for place, column in enumerate(scores.T):
            _box(panel, place, column[~np.isnan(column)])
    return figure


def _box(panel: Axes, place: int, values: Floats) -> None:
    # Drawn by hand, as boxplot's keyword for lying down differs between the supported versions.
    (box,) = boxplot_stats(values)
    panel.hlines(place, box["whislo"], box["whishi"], color=INK, linewidth=1, zorder=1)
    panel.barh(place, box["q3"] - box["q1"], 0.55, box["q1"], color="#cfe3f0", ec=COLOURS[0])
    panel.plot(box["med"], place, "o", color=INK, ms=5)
    panel.plot(box["fliers"], [place] * len(box["fliers"]), "o", c=COLOURS[0], mfc="none", ms=4)
    panel.use_sticky_edges = False


def intervals(names: Sequence[str], by_label: Mapping[str, Floats], heading: str) -> Figure:
    """A panel for each array, which has a row for each name: lower end, estimate, upper end."""
    figure, axes = _rows(names, list(by_label), 0.45)
    for panel, rows in zip(axes, by_label.values(), strict=True):
        lower, estimates, upper = rows.T
        margins = [estimates - lower, upper - estimates]
        panel.errorbar(estimates, range(len(names)), xerr=margins, fmt="o", capsize=4)
    figure.suptitle(_plain(heading), fontsize=10)
    return figure


def _rows(
    names: Sequence[str], x_labels: Sequence[str], row_height: float
) -> tuple[Figure, list[Axes]]:
    """Panels with a row for each name, the first at the top."""
    figure, axes = _panels(len(x_labels), 1.1 + row_height * len(names), 3)
    for place, (panel, label) in enumerate(zip(axes, x_labels, strict=True)):
        panel.set_yticks(range(len(names)), list(map(_plain, names)))
        panel.tick_params(labelleft=place % 3 == 0)
        panel.locator_params("x", nbins=5)
        panel.set(ylim=(len(names) - 0.4, -0.6), xlabel=_plain(label))
    return figure, axes


def _panels(count: int, height: float, columns: int) -> tuple[Figure, list[Axes]]:
    figure, axes = panels(count, columns=columns, height=height)
    if count == 1:
        figure.set_figwidth(_SINGLE_WIDTH)
    # A notebook learns to show figures only from pyplot, which these never pass through.
    vars(figure)["_repr_png_"] = partial(_png, figure)
    return figure, axes


def _png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _plain(text: str) -> str:
    """matplotlib would read what lies between two dollar signs as mathematics."""
    return text.replace("$", r"\$")
