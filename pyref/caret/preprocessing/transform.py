"""What the steps have in common: each learns from the numeric columns, and changes only those."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyref.core.arrays import Bools, Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import PyrefWarning


class Numbers(NamedTuple):
    """Numeric columns of a design. `values` has one row for each, so that sums run along memory."""

    positions: Ints
    names: list[str]
    values: Floats

    @classmethod
    def of(cls, design: Design) -> "Numbers":
        positions = np.flatnonzero([column.kind == "number" for column in design.columns])
        return cls(
            positions, [design.columns[i].name for i in positions], design.values.T[positions]
        )

    def named(self, chosen: Bools | Ints) -> list[str]:
        return [self.names[i] for i in np.arange(len(self.names))[chosen]]

    def only(self, chosen: Bools | Ints) -> "Numbers":
        return Numbers(self.positions[chosen], self.named(chosen), self.values[chosen])

    def warn(self, flagged: Bools, message: str) -> None:
        if flagged.any():
            names = ", ".join(map(repr, self.named(flagged)))
            warnings.warn(f"{message}: {names}.", PyrefWarning, stacklevel=2)


@dataclass(frozen=True, eq=False)
class Transform:
    """What a step learned about some columns. By default, it changes them and keeps the rest."""

    positions: Ints
    names: list[str]

    @property
    def learned(self) -> dict[str, pd.Series | pd.DataFrame]:
        """Its figures by column, under the names that caret's object gives them."""
        return {}

    def changed(self, block: Floats) -> Floats:
        """The new values of its columns, from a copy of the old that it may overwrite."""
        raise NotImplementedError

    def apply(self, design: Design) -> Design:
        if np.array_equal(self.positions, np.arange(len(design.columns))):
            return Design(np.ascontiguousarray(self.changed(design.values.copy())), design.columns)
        values = design.values.copy()
        values[:, self.positions] = self.changed(values[:, self.positions])
        return Design(values, design.columns)


def without(design: Design, positions: Ints) -> Design:
    kept = np.delete(np.arange(len(design.columns)), positions)
    return Design(design.values.take(kept, axis=1), tuple(design.columns[i] for i in kept))
