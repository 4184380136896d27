"""The steps that drop columns: zv, nzv and corr."""

from dataclasses import dataclass

import numpy as np

from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.statistics import correlations, distinct_counts
from pyref.caret.preprocessing.transform import Numbers, Transform, without
from pyref.caret.screening import Variety, too_correlated
from pyref.core.arrays import Bools, Ints
from pyref.core.design import Design


@dataclass(frozen=True, eq=False)
class Removal(Transform):
    @classmethod
    def of(cls, numbers: Numbers, chosen: Bools | Ints) -> "Removal":
        return cls(numbers.positions[chosen], numbers.named(chosen))

    def apply(self, design: Design) -> Design:
        return without(design, self.positions) if self.names else design


def zero_variance(numbers: Numbers, options: Options) -> Removal:
    return Removal.of(numbers, distinct_counts(numbers.values) <= 1)


def near_zero_variance(numbers: Numbers, options: Options) -> Removal:
    counts = distinct_counts(numbers.values)
    flagged = counts <= 1
    for i in np.flatnonzero(100 * counts / numbers.values.shape[1] <= options.unique_cut):
        flagged[i] = Variety.of(numbers.values[i]).is_near_zero(
            options.freq_cut, options.unique_cut
        )
    return Removal.of(numbers, flagged)


def correlated(numbers: Numbers, options: Options) -> Removal:
    matrix = correlations(numbers.values)
    return Removal.of(numbers, too_correlated(matrix, numbers.names, options.cutoff))
