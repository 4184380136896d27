"""The steps that mix columns: pca and spatialSign."""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.statistics import totals
from pyref.caret.preprocessing.transform import Numbers, Transform, without
from pyref.core.arrays import Floats
from pyref.core.design import Column, Design
from pyref.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Components(Transform):
    """Principal components, which follow the columns that are left."""

    loadings: Floats
    """One row for each component."""
    keeps_inputs: bool = False

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "Components":
        n_columns, n_rows = numbers.values.shape
        if n_rows < 2:
            raise InputError(f"pca needs at least two complete rows, but there are {n_rows}.")
        centred = numbers.values - (totals(numbers.values) / n_rows).astype(float)[:, None]
        spreads = np.sqrt(totals(centred * centred).astype(float) / (n_rows - 1))
        if not spreads.all():
            raise InputError(
                f"pca cannot use {numbers.named(spreads == 0)[0]!r}, which is constant in the "
                "complete rows. Drop it, as the steps 'zv' and 'nzv' may."
            )
        _, sizes, loadings = np.linalg.svd(centred.T / spreads, full_matrices=False)
        count = int(options.pca_comp or _enough(sizes / np.sqrt(n_rows - 1), options.thresh))
        if count > n_columns and not options.pca_comp:
            raise InputError(
                f"pca needs two numeric columns, but only {numbers.names[0]!r} is left."
            )
        return cls(numbers.positions, numbers.names, loadings[:count])

    @property
    def components(self) -> list[str]:
        return [f"PC{number}" for number in range(1, len(self.loadings) + 1)]

    @property
    def learned(self) -> dict[str, pd.DataFrame]:
        return {"rotation": pd.DataFrame(self.loadings.T, self.names, self.components)}

    def apply(self, design: Design) -> Design:
        scores = _product(self.loadings, design.values.T[self.positions])
        kept = design if self.keeps_inputs else without(design, self.positions)
        require_new(self.components, kept.names)
        values = np.empty((len(design), len(kept.columns) + len(scores)))
        np.concatenate([kept.values, scores.T], axis=1, out=values)
        return Design(values, (*kept.columns, *map(Column, self.components)))


def require_new(components: list[str], others: list[str]) -> None:
    for name in sorted(set(components).intersection(others))[:1]:
        raise InputError(f"pca makes a column {name!r}, but the table has one already. Rename it.")


def _enough(deviations: Floats, share: float) -> int:
    """How many components hold this share of the variance; in caret, two at least."""
    variances = deviations * deviations
    held = np.cumsum(variances / float(totals(variances)), dtype=np.longdouble).astype(float)
    return max(2, int(np.argmax(held >= share)) + 1) if held[-1] >= share else len(held)


def _product(loadings: Floats, rows: Floats) -> Floats:
    """Transposed, this is the call that R makes to BLAS. Given any NaN, R adds term by term."""
    if not np.isnan(rows).any():
        return loadings @ rows
    terms = (np.outer(weights, row) for weights, row in zip(loadings.T, rows, strict=True))
    return sum(terms, np.zeros((len(loadings), rows.shape[1])))


@dataclass(frozen=True, eq=False)
class SpatialSign(Transform):
    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "SpatialSign":
        return cls(numbers.positions, numbers.names)

    def changed(self, block: Floats) -> Floats:
        squares = np.where(np.isnan(block), 0, block * block)
        lengths = np.sqrt(totals(squares).astype(float))
        return block / np.where(lengths > sys.float_info.epsilon, lengths, np.inf)[:, None]
