"""What `train` needs to know of one of caret's methods."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pyref.caret.spelling import require_keyword
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.models.base import Regressor, WeightedRegressor
from pyref.random import RRandom

NO_PARAMETER = "parameter"
"""The column of a grid with nothing to tune, whose one value is "none"."""

Grid: TypeAlias = Mapping[str, Any] | pd.DataFrame
GridMaker: TypeAlias = Callable[[Design, Floats, int, RRandom], pd.DataFrame]
"""From the predictors, the target, `tune_length` and the stream."""


@dataclass(frozen=True)
class Method:
    label: str
    package: str
    """The R package and the version that it matches, such as "gbm 2.2.3"."""
    estimator: type[Regressor]
    parameters: tuple[str, ...]
    """The tuning parameters as R spells them, in the order of `bestTune`."""
    simplest_first: tuple[str, ...]
    """Sorting by these puts simpler candidates first."""
    grid: GridMaker
    random_grid: GridMaker
    level: Literal["rounding", "same optimum", "statistical"] = "rounding"
    """How closely its predictions agree with R's."""
    differs: str = ""
    """What a user of R should know, for the manual."""
    importance: Callable[[Any], pd.Series] | None = None
    """Unscaled `varImp`, from the final model. Without it, caret scores each predictor alone."""
    descending: tuple[str, ...] = ()
    """Those of `simplest_first` whose larger values count as simpler."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that make the estimator this method, unless they are tuned."""
    staged_by: tuple[str, ...] = ()
    """If one fit can score many values of a parameter: the others in caret's order, then it."""
    arrange: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    """Orders a staged grid as caret does, if that is not ascending. A run's last row is fitted."""
    while_resampling: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that save work without changing a prediction."""
    oob: Callable[[Any], Mapping[str, float]] | None = None
    """A fitted model's out-of-bag scores, under caret's names and in its order."""

    @property
    def takes_missing(self) -> bool:
        return self.estimator().accepts.missing_predictors

    @property
    def takes_weights(self) -> bool:
        return issubclass(self.estimator, WeightedRegressor)

    def build(
        self,
        tuning: Mapping[str, Any],
        arguments: Mapping[str, Any],
        rng: RRandom,
        seed: int | None = None,
    ) -> Any:
        """An unfitted model that draws from `rng`, which `seed` has just started, if given."""
        tuned = {_keyword(name): tuning[name] for name in tuning if name != NO_PARAMETER}
        chosen = dict(**tuned, **arguments)
        model = self.estimator(**{**self.fixed, **chosen})
        if hasattr(model, "random_state"):
            model.random_state = rng
        return model

    def free_arguments(self) -> list[str]:
        """Those of the estimator's that `train` passes on."""
        taken = {*map(_keyword, self.parameters), *self.fixed, "random_state"}
        return [name for name in self.estimator().get_params() if name not in taken]

    def check_arguments(self, arguments: Mapping[str, Any], own: Iterable[str] = ()) -> None:
        """`own` are the caller's own keywords, to suggest for a misspelt one."""
        tuned = set(map(_keyword, self.parameters))
        for name in arguments:
            if _keyword(name) in tuned:
                raise InputError(f"{name} is tuned by this method, so it belongs in tune_grid.")
            if name == "random_state":
                raise InputError("train seeds every fit itself: pass rng, not random_state.")
            require_keyword(name, [*self.free_arguments(), *own])


def _keyword(r_name: str) -> str:
    return r_name.replace(".", "_")


def expand_grid(values: Mapping[str, Any]) -> pd.DataFrame:
    """R's `expand.grid`: every combination, with the first parameter varying fastest."""
    axes = [np.atleast_1d(axis).tolist() for axis in values.values()]
    return pd.DataFrame([row[::-1] for row in product(*axes[::-1])], columns=list(values))


def powers(base: float, exponents: Iterable[float]) -> list[float]:
    # NumPy's vectorised powers can differ from the C library's, which R uses, in the last bit.
    return [math.pow(base, exponent) for exponent in exponents]
