"""Finding predictors that add little: `nearZeroVar`, `findCorrelation` and `findLinearCombos`."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref.core.arithmetic import r_mean, r_row_sums
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, require_not_negative
from pyref.core.inputs import Encoder, as_series, as_table
from pyref.core.labels import as_character
from pyref.models.linear import LinearModel

_EXACT_BELOW = 100
_SMALLEST_COEFFICIENT = 1e-6


class Variety(NamedTuple):
    """How varied a column is, apart from its missing values."""

    freq_ratio: float
    percent_unique: float
    zero_var: bool

    @classmethod
    def of(cls, values: Floats) -> "Variety":
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        counts = np.sort(_merged_by_label(distinct, counts))
        ratio = counts[-1] / counts[-2] if len(counts) > 1 else 0.0
        return cls(ratio, 100 * len(distinct) / len(values), len(distinct) <= 1)

    def is_near_zero(self, freq_cut: float, unique_cut: float) -> bool:
        return self.zero_var or (self.freq_ratio > freq_cut and self.percent_unique <= unique_cut)


def _merged_by_label(distinct: Floats, counts: Ints) -> Ints:
    """R counts values by their labels, so 0.1 + 0.2 goes with 0.3."""
    close = np.flatnonzero(distinct[1:] - distinct[:-1] < 1e-13 * np.abs(distinct[1:]))
    same = [i + 1 for i in close if as_character(distinct[i]) == as_character(distinct[i + 1])]
    return np.add.reduceat(counts, np.delete(np.arange(len(counts)), same)) if same else counts


def near_zero_var(
    x: Any,
    freq_cut: float = 95 / 5,
    unique_cut: float = 10,
    save_metrics: bool = False,
    names: bool = False,
) -> Any:
    """`nearZeroVar`: the positions, or the `names`, of the columns that hardly vary.

    Such a column is constant, or has a commonest value more than `freq_cut` times as common as the
    next, and at most `unique_cut` distinct values for each 100 rows. `save_metrics` gives the table
    of these figures instead.
    """
    require_not_negative("freq_cut", freq_cut)
    require_not_negative("unique_cut", unique_cut)
    table = _with_rows(as_series(x, "V1").to_frame() if np.ndim(x) == 1 else x)
    varieties = [Variety.of(_as_codes(values)) for _, values in table.items()]
    flagged = np.array([variety.is_near_zero(freq_cut, unique_cut) for variety in varieties], bool)
    if save_metrics:
        metrics = pd.DataFrame(varieties, table.columns, ["freqRatio", "percentUnique", "zeroVar"])
        return metrics.assign(nzv=flagged)
    return list(table.columns[flagged]) if names else np.flatnonzero(flagged)


def _with_rows(x: Any) -> pd.DataFrame:
    table = as_table(x)
    if len(table) == 0:
        raise InputError("The table has no rows.")
    return table


def _as_codes(values: pd.Series) -> Floats:
    if values.dtype.kind == "f":
        return values.to_numpy(float, na_value=np.nan)
    return np.where(values.isna(), np.nan, pd.factorize(values)[0])


def _as_matrix(x: Any, allow_missing: bool) -> Design:
    table = _with_rows(x)
    return Encoder(tuple(map(Column, table.columns))).encode(table, allow_missing=allow_missing)


def find_correlation(
    x: Any, cutoff: float = 0.9, *, exact: bool | None = None, names: bool = False
) -> Any:
    """`findCorrelation`: which columns to drop, so that no correlation is beyond ±`cutoff`.

    Parameters
    ----------
    x : a matrix of correlations, such as `table.corr()`.
    exact : whether to weigh the columns anew after each one is dropped; by default, below 100.
    names : give names rather than positions.
    """
    require_not_negative("cutoff", cutoff)
    matrix = _as_matrix(x, allow_missing=True)
    values = matrix.values
    if len(values) != values.shape[1] or not np.allclose(values, values.T, equal_nan=True):
        raise InputError("Expected a symmetric matrix of correlations, such as table.corr().")
    found = too_correlated(values, matrix.names, cutoff, exact)
    return [matrix.names[position] for position in found] if names else found


def too_correlated(
    correlations: Floats, names: list[str], cutoff: float, exact: bool | None = None
) -> Ints:
    one_by_one = len(names) < _EXACT_BELOW if exact is None else exact
    if one_by_one and len(names) < 2:
        raise InputError("Filtering by correlation needs at least two numeric columns.")
    return (_one_by_one if one_by_one else _all_at_once)(np.abs(correlations), names, cutoff)


def _undefined(first: str, second: str) -> InputError:
    return InputError(
        f"The correlation of {first!r} and {second!r} is undefined. "
        "Drop constant columns first, as the step 'zv' does."
    )


def _mean_present(values: Floats) -> float:
    present = values[~np.isnan(values)]
    return r_mean(present) if present.size else math.nan


def _one_by_one(sizes: Floats, names: list[str], cutoff: float) -> Ints:
    """Visit pairs from the most correlated column down, and drop one of each that is too close."""
    np.fill_diagonal(sizes, np.nan)
    if not (sizes > cutoff).any():
        return np.empty(0, int)
    order = np.argsort([-_mean_present(column) for column in sizes.T], kind="stable")
    left, dropped = sizes[np.ix_(order, order)], np.zeros(len(order), bool)
    for first in range(len(order)):
        if not (left > cutoff).any():
            break
        for second in first + 1 + np.flatnonzero(~(left[first, first + 1 :] <= cutoff)):
            if dropped[first] or dropped[second]:
                continue
            if np.isnan(left[first, second]):
                raise _undefined(names[order[first]], names[order[second]])
            # caret weighs the first against every row but the second's, not against the second.
            others = _mean_present(np.delete(left, second, axis=0).T)
            loser = first if _mean_present(left[first]) > others else second
            dropped[loser], left[loser], left[:, loser] = True, np.nan, np.nan
    return order[dropped]


def _all_at_once(sizes: Floats, names: list[str], cutoff: float) -> Ints:
    """Of each close pair, drop the one with the larger mean correlation, or else the earlier."""
    for row, column in np.argwhere(np.isnan(sizes))[:1]:
        raise _undefined(names[row], names[column])
    means = np.array([float(as_character(mean)) for mean in r_row_sums(sizes.T) / len(sizes)])
    later, earlier = np.nonzero(np.triu(sizes > cutoff, 1).T)
    later_loses = means[later] > means[earlier]
    return pd.unique(np.concatenate([later[later_loses], earlier[~later_loses]]))


class LinearCombos(NamedTuple):
    linear_combos: list[Ints]
    """For each dependent column: its position, then those of the columns that make it up."""
    remove: Ints


def find_linear_combos(x: Any) -> LinearCombos:
    """`findLinearCombos`: the columns that are weighted sums of earlier ones."""
    design = _as_matrix(x, allow_missing=False)
    fit = LinearModel(intercept=False).fit_design(design, np.zeros(len(design)))
    aliased = fit.coefficients_.isna().to_numpy()
    basis, dependent = np.flatnonzero(~aliased), np.flatnonzero(aliased)
    if len(basis) == len(design):  # R lists first the columns that it had no need to look at
        dependent = np.roll(dependent, np.count_nonzero(dependent > basis[-1]))
    q, r = np.linalg.qr(design.values[:, basis])
    weights = np.linalg.solve(r, q.T @ design.values[:, dependent])
    combos = [
        np.append(position, basis[np.abs(its_weights) >= _SMALLEST_COEFFICIENT])
        for position, its_weights in zip(dependent, weights.T, strict=True)
    ]
    return LinearCombos(combos, dependent)
