"""R's sums, means and quantiles, to the last bit.

A change of one unit in the last place of these values is enough to give other folds and trees.
"""

import math

import numpy as np

from pyref.core.arrays import Floats


def _running_total(values: np.ndarray) -> np.longdouble:
    # cumsum adds from left to right, as R does; sum would add pairwise.
    return np.cumsum(values, dtype=np.longdouble)[-1]


def r_sum(values: Floats) -> float:
    """`sum(values)`, accumulated in long double."""
    return float(_running_total(values))


def r_row_sums(values: Floats) -> Floats:
    """`rowSums(values)`, accumulated in long double."""
    return np.cumsum(values, axis=1, dtype=np.longdouble)[:, -1].astype(float)


def r_mean(values: Floats) -> float:
    """`mean(values)`: a long double mean, corrected by the mean of its residuals."""
    first_pass = _running_total(values) / len(values)
    residuals = values.astype(np.longdouble) - first_pass
    return float(first_pass + _running_total(residuals) / len(values))


def r_sd(values: Floats) -> float:
    """`sd(values)`: squares in long double, about the mean as rounded to double."""
    if len(values) < 2:
        return math.nan
    residuals = values.astype(np.longdouble) - r_mean(values)
    return math.sqrt(float(_running_total(residuals * residuals) / (len(values) - 1)))


def r_quantile(values: Floats, probabilities: Floats) -> Floats:
    """`quantile(values, probabilities)` of the default type 7."""
    ordered = np.sort(values)
    index = 1 + (len(ordered) - 1) * probabilities
    below = ordered[np.floor(index).astype(int) - 1]
    above = ordered[np.ceil(index).astype(int) - 1]
    share = index - np.floor(index)
    return np.where(above == below, below, (1 - share) * below + share * above)
