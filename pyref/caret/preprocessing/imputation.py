"""The steps that fill gaps: medianImpute and knnImpute."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyref.caret.preprocessing.neighbours import nearest
from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.statistics import means, medians
from pyref.caret.preprocessing.transform import Numbers, Transform
from pyref.core.arrays import Floats
from pyref.core.errors import InputError


@dataclass(frozen=True, eq=False)
class MedianFill(Transform):
    medians: Floats

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "MedianFill":
        found = medians(numbers.values)
        numbers.warn(np.isnan(found), "These columns have no values, and are filled with 0")
        return cls(numbers.positions, numbers.names, np.nan_to_num(found))

    @property
    def learned(self) -> dict[str, pd.Series]:
        return {"median": pd.Series(self.medians, self.names)}

    def changed(self, block: Floats) -> Floats:
        return np.where(np.isnan(block), self.medians, block)


@dataclass(frozen=True, eq=False)
class NeighbourFill(Transform):
    donors: Floats
    """The complete training rows, with one row for each column."""
    k: int
    summary: str

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "NeighbourFill":
        donors = np.ascontiguousarray(numbers.values)
        return cls(numbers.positions, numbers.names, donors, int(options.k), options.knn_summary)

    def changed(self, block: Floats) -> Floats:
        missing = np.isnan(block)
        takers = np.flatnonzero(missing.any(axis=1))
        if takers.size == 0:
            return block
        if (empty := missing.all(axis=1)).any():
            raise InputError(
                f"knnImpute has nothing to go by in the row at position {np.argmax(empty)}: "
                "all its numbers are missing."
            )
        if self.donors.shape[1] < self.k:
            raise InputError(
                f"knnImpute needs k = {self.k} complete training rows, "
                f"but there are {self.donors.shape[1]}."
            )
        takers = takers[np.lexsort(missing[takers].T)]
        neighbours = nearest(self.donors, block[takers], self.k)
        rows, columns = np.nonzero(missing[takers])
        summarise = means if self.summary == "mean" else medians
        block[takers[rows], columns] = summarise(self.donors[columns[:, None], neighbours[rows]])
        return block
