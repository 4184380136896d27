"""The steps of caret's `preProcess`: one record for each, in the order that caret takes them."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from pyref.core.arithmetic import r_mean, r_sd
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning


@dataclass(frozen=True)
class Options:
    """The arguments of `preProcess` that only some steps read."""

    range_bounds: Sequence[float] = (0.0, 1.0)

    def __post_init__(self) -> None:
        bounds = np.asarray(self.range_bounds)
        is_pair = bounds.shape == (2,) and bounds.dtype.kind in "iuf"
        if not (is_pair and np.isfinite(bounds).all() and bounds[0] < bounds[1]):
            raise InputError(
                f"range_bounds must be two numbers, the lower first, not {self.range_bounds!r}."
            )


class Transform(Protocol):
    """What a step learned from the training rows."""

    @property
    def learned(self) -> dict[str, pd.Series | pd.DataFrame]:
        """Its figures by column, under the names that caret's object gives them."""

    def apply(self, design: Design) -> Design: ...


@dataclass(frozen=True, eq=False)
class Affine:
    """`(x - shift) / divisor + offset` on some columns, rounded after each operation as in R."""

    learned: dict[str, pd.Series | pd.DataFrame]
    positions: list[int]
    shift: Floats | float = 0.0
    divisor: Floats | float = 1.0
    offset: float = 0.0

    def apply(self, design: Design) -> Design:
        values = design.values.copy()
        moved = values[:, self.positions] - self.shift
        values[:, self.positions] = moved / self.divisor + self.offset
        return Design(values, design.columns)


def _by_column(design: Design, statistic: Callable[[Floats], float]) -> pd.Series:
    """`statistic` of the values present in each numeric column, by the column's position."""
    found = {}
    for position, column in enumerate(design.columns):
        if column.kind == "number":
            values = design.values[:, position]
            present = values[~np.isnan(values)]
            found[position] = statistic(present) if present.size else np.nan
    return pd.Series(found, dtype=float)


def _named(by_position: pd.Series, design: Design) -> pd.Series:
    return by_position.set_axis([design.columns[position].name for position in by_position.index])


def _warn_of_constants(are_constant: pd.Series, design: Design) -> None:
    if are_constant.any():
        names = ", ".join(map(repr, _named(are_constant[are_constant], design).index))
        message = f"These columns do not vary, and are not rescaled: {names}."
        warnings.warn(message, PyrefWarning, stacklevel=2)


def _center(design: Design, options: Options) -> Affine:
    means = _by_column(design, r_mean)
    return Affine({"mean": _named(means, design)}, list(means.index), shift=means.to_numpy())


def _scale(design: Design, options: Options) -> Affine:
    spreads = _by_column(design, r_sd)
    _warn_of_constants(~(spreads > 0), design)
    spreads = spreads.where(spreads > 0, 1.0)
    return Affine({"std": _named(spreads, design)}, list(spreads.index), divisor=spreads.to_numpy())


def _range(design: Design, options: Options) -> Affine:
    # R's min and max of no values are Inf and -Inf.
    low, high = (
        _by_column(design, np.min).fillna(np.inf),
        _by_column(design, np.max).fillna(-np.inf),
    )
    _warn_of_constants(low == high, design)
    low, high = low[low != high], high[low != high]
    lower, upper = options.range_bounds
    ranges = pd.DataFrame({"min": _named(low, design), "max": _named(high, design)})
    divisor = (high - low).to_numpy() / (upper - lower)
    return Affine({"ranges": ranges}, list(low.index), low.to_numpy(), divisor, lower)


class Step(NamedTuple):
    learn: Callable[[Design, Options], Transform]
    """From the training rows, as the earlier steps left them."""
    excludes: tuple[str, ...] = ()


STEPS = {
    "center": Step(_center),
    "scale": Step(_scale),
    "range": Step(_range, excludes=("center", "scale")),
}
