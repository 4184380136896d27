"""The steps that make a column less skewed: BoxCox and YeoJohnson."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from pyref.caret.preprocessing.minimum import minima
from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.statistics import distinct_counts, totals, variances
from pyref.caret.preprocessing.transform import Numbers, Transform
from pyref.core.arrays import Bools, Floats, Ints
from pyref.core.errors import InputError

# Rounded as R's seq(-2, 2, 0.1) is, which puts -0.2 within the default fudge and 0.2 outside it.
_BOX_COX_POWERS = -2 + np.arange(41) * 0.1
_YEO_JOHNSON_LIMIT, _YEO_JOHNSON_TOLERANCE, _NEGLIGIBLE = 3.0, 1e-4, 1e-3


def _log(values: Floats) -> Floats:
    """The C library's, as in R. NumPy's own differs in the last bit, as does its `power`."""
    return xlogy(1.0, values)


def _powered(bases: Floats, powers: Floats, as_log: Bools) -> Floats:
    """(base ^ power - 1) / power, or the logarithm that is its limit at 0."""
    found = (np.float_power(bases, powers) - 1) / powers
    if (squared := powers == 2).any():  # R multiplies
        found = np.where(squared, (bases * bases - 1) / 2, found)
    return np.where(as_log, _log(bases), found) if as_log.any() else found


@dataclass(frozen=True, eq=False)
class _Power(Transform):
    powers: Floats

    def _checked(self, block: Floats, found: Floats) -> Floats:
        undefined = ~np.isfinite(found) & ~np.isnan(block)
        if undefined.any():
            row, i = np.argwhere(undefined)[0]
            raise InputError(
                f"{type(self).__name__} with the power {self.powers[i]:.3g} has no finite value "
                f"for {block[row, i]:g}, which column {self.names[i]!r} holds at position {row}."
            )
        return found


@dataclass(frozen=True, eq=False)
class BoxCox(_Power):
    fudge: float

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "BoxCox":
        is_varied = distinct_counts(numbers.values) >= options.num_unique
        positions, names, rows = numbers.only(is_varied & ~(numbers.values <= 0).any(axis=1))
        return cls(positions, names, _likeliest_box_cox(rows), options.fudge)

    @property
    def learned(self) -> dict[str, pd.Series]:
        return {"bc": pd.Series(self.powers, self.names)}

    def changed(self, block: Floats) -> Floats:
        as_log = (np.abs(self.powers) < self.fudge) | (self.powers == 0)
        as_it_is = (1 - self.fudge < self.powers) & (self.powers < 1 + self.fudge) & ~as_log
        return self._checked(block, np.where(as_it_is, block, _powered(block, self.powers, as_log)))


def _likeliest_box_cox(rows: Floats) -> Floats:
    """The likelihood is concave in the power, so bisection finds the best of the grid."""
    present = ~np.isnan(rows)
    counts = np.count_nonzero(present, axis=1, keepdims=True)

    def centred(values: Floats) -> Floats:
        return (values - values.sum(axis=1, keepdims=True) / counts) * present

    # In units of the geometric mean, the likeliest power is the one that leaves the least spread.
    logs = centred(np.log(np.where(present, rows, 1)))

    def spread(places: Ints) -> Floats:
        powers = _BOX_COX_POWERS[places, None]
        residuals = centred(np.where(powers == 0, logs, np.expm1(logs * powers) / powers))
        return np.nan_to_num(np.vecdot(residuals, residuals), nan=np.inf, posinf=np.inf)

    low, high = np.zeros(len(rows), int), np.full(len(rows), len(_BOX_COX_POWERS) - 1)
    while (low < high).any():
        middle = (low + high) // 2
        rises = spread(np.minimum(middle + 1, high)) >= spread(middle)
        low, high = np.where(rises, low, middle + 1), np.where(rises, middle, high)
    return _BOX_COX_POWERS[low]


@dataclass(frozen=True, eq=False)
class YeoJohnson(_Power):
    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "YeoJohnson":
        varied = numbers.only(distinct_counts(numbers.values) >= options.num_unique)
        powers = _likeliest_yeo_johnson(varied.values)
        is_inside = _YEO_JOHNSON_LIMIT - np.abs(powers) > _NEGLIGIBLE
        return cls(varied.positions[is_inside], varied.named(is_inside), powers[is_inside])

    @property
    def learned(self) -> dict[str, pd.Series]:
        return {"yj": pd.Series(self.powers, self.names)}

    def changed(self, block: Floats) -> Floats:
        return self._checked(block, _yeo_johnson(block, self.powers))


def _yeo_johnson(values: Floats, powers: Floats) -> Floats:
    negative = values < 0
    if not negative.any():
        return _powered(values + 1, powers, np.abs(powers) < _NEGLIGIBLE)
    powers = np.where(negative, 2 - powers, powers)
    found = _powered(np.abs(values) + 1, powers, np.abs(powers) < _NEGLIGIBLE)
    return np.where(negative, -found, found)


def _likeliest_yeo_johnson(rows: Floats) -> Floats:
    counts = np.count_nonzero(~np.isnan(rows), axis=1)
    log_slopes = totals(np.nan_to_num(np.sign(rows) * _log(np.abs(rows) + 1))).astype(float)

    def negative_likelihood(which: Ints, powers: Floats) -> Floats:
        n = counts[which]
        spread = variances(_yeo_johnson(rows[which], powers[:, None])) * (n - 1) / n
        return 0.5 * n * _log(spread) - (powers - 1) * log_slopes[which]

    return minima(negative_likelihood, len(rows), _YEO_JOHNSON_LIMIT, _YEO_JOHNSON_TOLERANCE)
