"""caret's `preProcess`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.transforms import STEPS, Options, Transform
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import Encoder, as_table


@dataclass(frozen=True, eq=False, repr=False)
class Preprocessor:
    """Transformations with the figures that they learned."""

    transforms: dict[str, Transform]
    encoder: Encoder

    @property
    def method(self) -> list[str]:
        return list(self.transforms)

    @property
    def learned(self) -> dict[str, pd.Series | pd.DataFrame]:
        """By caret's names: "mean", "std" or "ranges", each with one row for each column."""
        steps = self.transforms.values()
        return {name: figures for step in steps for name, figures in step.learned.items()}

    def apply(self, design: Design) -> Design:
        with np.errstate(invalid="ignore"):  # a column that had no values to learn from gives NaN
            for transform in self.transforms.values():
                design = transform.apply(design)
        return design

    def predict(self, data: Any) -> Any:
        """A transformed copy of a table, whose other columns stay as they are, or of an array."""
        design = self.apply(self.encoder.encode(data, allow_missing=True))
        if not isinstance(data, pd.DataFrame | dict):
            return design.values
        table = as_table(data).copy()
        if not self.encoder.is_named:
            return pd.DataFrame(design.values, table.index, table.columns)
        for column, values in zip(design.columns, design.values.T, strict=True):
            if column.kind == "number":
                table[column.name] = values
        return table

    def __repr__(self) -> str:
        return f"<Preprocessor: {', '.join(self.transforms)}>"


@dataclass(frozen=True)
class Recipe:
    """The steps that were asked for, in caret's order, before they have seen any data."""

    steps: tuple[str, ...]
    options: Options

    @classmethod
    def of(cls, method: str | Iterable[str], options: Mapping[str, Any]) -> "Recipe":
        if isinstance(method, Mapping) or not isinstance(method, Iterable):
            raise InputError(f"Preprocessing takes a list of steps, not {method!r}.")
        asked = [method] if isinstance(method, str) else list(method)
        for name in asked:
            require_choice("preprocessing step", name, STEPS)
            if clashes := [other for other in STEPS[name].excludes if other in asked]:
                raise InputError(f"The preprocessing step {name!r} cannot go with {clashes[0]!r}.")
        for name in options:
            require_choice("preprocessing option", name, [field.name for field in fields(Options)])
        return cls(tuple(name for name in STEPS if name in asked), Options(**options))

    @property
    def imputes(self) -> bool:
        """Whether a step fills in missing numbers."""
        return any(name.endswith("Impute") for name in self.steps)

    def learn(self, design: Design) -> tuple[Preprocessor, Design]:
        """The fitted steps, and the training rows as they leave them."""
        transforms, encoder = {}, Encoder(design.columns)
        for name in self.steps:
            transforms[name] = STEPS[name].learn(design, self.options)
            design = transforms[name].apply(design)
        return Preprocessor(transforms, encoder), design


def pre_process(
    x: Any, method: str | Iterable[str] = ("center", "scale"), **options: Any
) -> Preprocessor:
    """`preProcess`: learn transformations of the numeric columns of `x`, leaving out NaN.

    Parameters
    ----------
    method : "center", "scale" or "range". They run in caret's order, whatever order they come in.
    **options : `range_bounds`, the interval that "range" maps to; by default 0 to 1.
    """
    recipe, table = Recipe.of(method, options), as_table(x)
    if len(table) == 0:
        raise InputError("The table has no rows.")
    undated = table.select_dtypes(exclude=["datetime", "datetimetz", "timedelta"])
    columns = (Column.describing(name, values) for name, values in undated.items())
    numeric = tuple(column for column in columns if column.kind == "number")
    encoder = Encoder(numeric, is_named=isinstance(x, pd.DataFrame | dict))
    preprocessor, _ = recipe.learn(encoder.encode(x, allow_missing=True))
    return replace(preprocessor, encoder=encoder)
