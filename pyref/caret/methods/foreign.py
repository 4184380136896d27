"""The record for a scikit-learn regressor of the user's."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import pandas as pd
from pandas.api.types import is_dict_like, is_list_like
from sklearn.base import clone, is_regressor

from pyref.caret.methods.record import NO_PARAMETER, Grid, Method, expand_grid
from pyref.core.errors import InputError, require_choice
from pyref.models.foreign import ForeignRegressor, weights_keyword
from pyref.random import RRandom
from pyref.random.r import INTEGER_MAX


@dataclass(frozen=True)
class ForeignMethod(Method):
    """Its candidates keep the order given, so the first counts as the simplest."""

    prototype: Any = None

    @classmethod
    def of(cls, estimator: Any, tune_grid: Grid | None) -> "ForeignMethod":
        is_estimator = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
        if not (is_estimator and is_regressor(estimator)):
            raise InputError(
                'method must be the name of a caret method, such as "rf", or a scikit-learn '
                f"regressor, such as Ridge(), not {estimator!r}."
            )
        grid = expand_grid({NO_PARAMETER: "none"})
        if tune_grid is not None:
            grid = _candidates(tune_grid)
            for name in grid.columns:
                # A step that the grid itself supplies has parameters that the prototype lacks.
                if not any(str(name).startswith(f"{other}__") for other in grid.columns):
                    require_choice("tuning parameter", name, estimator.get_params())
        return cls(
            label=type(estimator).__name__,
            package=type(estimator).__module__.partition(".")[0],
            estimator=ForeignRegressor,
            parameters=tuple(grid.columns),
            simplest_first=(),
            grid=partial(_given, grid),
            random_grid=partial(_given, grid),
            prototype=estimator,
        )

    @property
    def takes_missing(self) -> bool:
        return ForeignRegressor(self.prototype).accepts.missing_predictors

    @property
    def takes_weights(self) -> bool:
        return weights_keyword(self.prototype) is not None

    def free_arguments(self) -> list[str]:
        taken = {*self.parameters, "random_state"}
        return [name for name in self.prototype.get_params() if name not in taken]

    def build(
        self,
        tuning: Mapping[str, Any],
        arguments: Mapping[str, Any],
        rng: RRandom,
        seed: int | None = None,
    ) -> Any:
        chosen = {name: value for name, value in tuning.items() if name != NO_PARAMETER}
        try:
            model = clone(self.prototype).set_params(**clone({**chosen, **arguments}, safe=False))
        except ValueError as error:
            raise InputError(str(error)) from error
        unset = [
            name
            for name, value in model.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        if unset:
            seed = int(rng.sample(INTEGER_MAX, 1)[0]) if seed is None else abs(seed)
            model.set_params(**dict.fromkeys(unset, seed))
        return ForeignRegressor(model)


def _given(grid: pd.DataFrame, *_: object) -> pd.DataFrame:
    return grid


def _candidates(given: Grid) -> pd.DataFrame:
    """Values keep their types, since 1 and 1.0 can mean different things to scikit-learn."""
    if isinstance(given, pd.DataFrame):
        columns = {name: values.tolist() for name, values in given.items()}
    elif isinstance(given, Mapping):
        rows = list(product(*map(_axis, reversed(list(given.values())))))
        columns = {name: [row[-1 - place] for row in rows] for place, name in enumerate(given)}
    else:
        raise InputError("tune_grid must be a dictionary of values, or a data frame of candidates.")
    grid = pd.DataFrame({name: _column(values) for name, values in columns.items()})
    if grid.empty:
        raise InputError("tune_grid has no candidates.")
    return grid


def _axis(values: Any) -> list[Any]:
    is_many = isinstance(values, pd.Series) or (is_list_like(values) and not is_dict_like(values))
    return list(values) if is_many else [values]


def _column(values: list[Any]) -> pd.Series:
    is_uniform = len(set(map(type, values))) == 1
    return pd.Series(values, dtype=None if is_uniform else object)
