"""Steps that have seen their training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.preprocessing.filters import Removal
from pyref.caret.preprocessing.projections import Components, require_new
from pyref.caret.preprocessing.transform import Transform
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder, as_table


@dataclass(frozen=True, eq=False, repr=False)
class Preprocessor:
    """Transformations with the figures that they learned."""

    transforms: dict[str, Transform]
    encoder: Encoder
    knows_order: bool = True
    """False for one saved by R, which keeps only the names of its columns."""

    @property
    def method(self) -> list[str]:
        """The steps in the order that they run, with those that others imply."""
        return list(self.transforms)

    @property
    def learned(self) -> dict[str, pd.Series | pd.DataFrame]:
        """By caret's names, such as "mean" and "rotation", each with one row for each column."""
        steps = self.transforms.values()
        return {name: figures for step in steps for name, figures in step.learned.items()}

    @property
    def removed(self) -> list[str]:
        """The columns that zv, nzv and corr dropped."""
        filters = (step for step in self.transforms.values() if isinstance(step, Removal))
        return [name for step in filters for name in step.names]

    def apply(self, design: Design) -> Design:
        with np.errstate(all="ignore"):  # a column that had no values to learn from gives NaN
            for transform in self.transforms.values():
                design = transform.apply(design)
        return design

    def predict(self, data: Any) -> Any:
        """A transformed copy of an array, or of a table, whose other columns stay as they are.

        Columns keep their order, and principal components come last.
        """
        if not (self.knows_order or isinstance(data, pd.DataFrame | dict)):
            raise InputError("R did not save the order of the columns, so pass a data frame.")
        design = self.apply(self.encoder.encode(data, allow_missing=True))
        if not isinstance(data, pd.DataFrame | dict):
            return design.values
        table = as_table(data)
        numeric = [column.name for column in design.columns if column.kind == "number"]
        changed = pd.DataFrame(design.values, columns=design.names)[numeric]
        inputs = [column.name for column in self.encoder.columns if column.kind == "number"]
        if not self.encoder.is_named:
            own_names = dict(zip(inputs, table.columns, strict=True))
            changed, inputs = changed.rename(columns=own_names), list(table.columns)

        others, pca = table.drop(columns=inputs), self.transforms.get("pca")
        added = pca.components if isinstance(pca, Components) else []
        require_new(added, list(others.columns))
        joined = pd.concat([others.reset_index(drop=True), changed], axis="columns")
        kept = [name for name in table.columns if name in joined.columns and name not in added]
        return joined[kept + added].set_axis(table.index)

    def __repr__(self) -> str:
        return f"<Preprocessor: {', '.join(self.transforms)}>"
