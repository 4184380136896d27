"""Which steps there are, how they go together, and the order in which they learn."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref.caret.preprocessing.filters import correlated, near_zero_variance, zero_variance
from pyref.caret.preprocessing.imputation import MedianFill, NeighbourFill
from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.powers import BoxCox, YeoJohnson
from pyref.caret.preprocessing.preprocessor import Preprocessor
from pyref.caret.preprocessing.projections import Components, SpatialSign
from pyref.caret.preprocessing.scaling import Center, Range, Scale
from pyref.caret.preprocessing.transform import Numbers, Transform
from pyref.core.arrays import Bools
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, PyrefWarning, require_choice
from pyref.core.inputs import Encoder, as_table


class Step(NamedTuple):
    learn: Callable[[Numbers, Options], Transform]
    excludes: tuple[str, ...] = ()
    needs_scaling: bool = False
    """Whether it implies center and scale, unless there is range."""
    is_late: bool = False
    """The late steps all learn from the rows as the early ones leave them, with their gaps."""
    needs_complete_rows: bool = False
    mixes_columns: bool = False
    imputes: bool = False


STEPS = {
    "zv": Step(zero_variance),
    "nzv": Step(near_zero_variance),
    "corr": Step(correlated),
    "BoxCox": Step(BoxCox.learn),
    "YeoJohnson": Step(YeoJohnson.learn),
    "center": Step(Center.learn),
    "scale": Step(Scale.learn),
    "range": Step(Range.learn, excludes=("center", "scale", "BoxCox")),
    "knnImpute": Step(
        NeighbourFill.learn,
        needs_scaling=True,
        is_late=True,
        needs_complete_rows=True,
        imputes=True,
    ),
    "medianImpute": Step(MedianFill.learn, excludes=("knnImpute",), is_late=True, imputes=True),
    "pca": Step(
        Components.learn,
        needs_scaling=True,
        is_late=True,
        needs_complete_rows=True,
        mixes_columns=True,
    ),
    "spatialSign": Step(SpatialSign.learn, needs_scaling=True, is_late=True, mixes_columns=True),
}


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
        return any(STEPS[name].imputes for name in self.steps)

    def for_formula(self) -> "Recipe":
        """As caret follows it when `train` has a formula, which makes the predictors a matrix."""
        if "YeoJohnson" in self.steps:
            warnings.warn(
                "With a formula, caret's YeoJohnson changes nothing, so it is left out here too. "
                "To use it, give train the predictors and the target.",
                PyrefWarning,
                stacklevel=3,
            )
        return replace(self, steps=tuple(name for name in self.steps if name != "YeoJohnson"))

    def for_grid(self) -> "Recipe":
        """As caret follows it to make a tuning grid, with only two of the options."""
        return replace(self, options=Options(thresh=self.options.thresh, k=self.options.k))

    def learn(self, design: Design, others: Bools | None = None) -> tuple[Preprocessor, Design]:
        """The fitted steps, and the training rows as they leave them.

        If the table has columns beside the design's, `others` says in which rows they are complete.
        """
        transforms: dict[str, Transform] = {}
        encoder, seen = Encoder(design.columns), design
        with np.errstate(all="ignore"):
            for name in self._steps_for(design):
                step, numbers = STEPS[name], Numbers.of(seen)
                if not numbers.names:
                    break
                if step.needs_complete_rows:
                    complete = ~np.isnan(seen.values).any(axis=1) & (others is None or others)
                    numbers = numbers._replace(values=numbers.values.compress(complete, axis=1))
                transform = step.learn(numbers, self.options)
                if isinstance(transform, Components) and "spatialSign" in self.steps:
                    transform = replace(transform, keeps_inputs=True)
                transforms[name], design = transform, transform.apply(design)
                seen = seen if step.is_late else design
        if transforms and not design.columns and others is None:
            raise InputError("Preprocessing dropped every column, as none varies enough.")
        return Preprocessor(transforms, encoder), design

    def _steps_for(self, design: Design) -> list[str]:
        steps = set(self.steps)
        for name in self.steps:
            if STEPS[name].mixes_columns and sum(c.kind == "number" for c in design.columns) < 2:
                message = f"{name} needs at least two numeric columns, and is left out."
                warnings.warn(message, PyrefWarning, stacklevel=4)
                steps.remove(name)
        if "range" not in steps and any(STEPS[name].needs_scaling for name in steps):
            steps |= {"center", "scale"}
        return [name for name in STEPS if name in steps]


def pre_process(
    x: Any, method: str | Iterable[str] = ("center", "scale"), **options: Any
) -> Preprocessor:
    """`preProcess`: learn transformations of the numeric columns of `x`, leaving out NaN.

    Parameters
    ----------
    method : any of "zv", "nzv", "corr", "BoxCox", "YeoJohnson", "center", "scale", "range",
        "knnImpute", "medianImpute", "pca" and "spatialSign". They always run in this order.
    freq_cut, unique_cut : for "nzv", as in `near_zero_var`.
    cutoff : the largest correlation that "corr" leaves.
    fudge : "BoxCox" takes a power this near to 0 as the logarithm, and to 1 as no change.
    num_unique : a column with fewer distinct values gets no power.
    range_bounds : the interval that "range" maps to.
    k, knn_summary : "knnImpute" takes the "mean" or "median" of this many neighbours.
    thresh, pca_comp : the share of the variance that "pca" keeps, or the number of components.
    """
    recipe, table = Recipe.of(method, options), as_table(x)
    if len(table) == 0:
        raise InputError("The table has no rows.")
    undated = table.select_dtypes(exclude=["datetime", "datetimetz", "timedelta"])
    columns = (Column.describing(name, values) for name, values in undated.items())
    numeric = tuple(column for column in columns if column.kind == "number")
    encoder = Encoder(numeric, is_named=isinstance(x, pd.DataFrame | dict))
    others = table.drop(columns=[column.name for column in numeric])
    complete = others.notna().all(axis="columns").to_numpy() if others.shape[1] else None
    preprocessor, _ = recipe.learn(encoder.encode(x, allow_missing=True), complete)
    return replace(preprocessor, encoder=encoder)
