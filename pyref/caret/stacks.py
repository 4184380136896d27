"""caretEnsemble's `caretStack` and `caretEnsemble`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.chosen import out_of_fold
from pyref.caret.control import TrainControl
from pyref.caret.display import Block, Shown, Table, formatted
from pyref.caret.lists import CaretList, default_control
from pyref.caret.methods import Method
from pyref.caret.methods.record import Grid
from pyref.caret.printing import train_blocks
from pyref.caret.result import TrainResult
from pyref.caret.training import train
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import as_target
from pyref.models.greedy import GreedyMSE
from pyref.random import RRandom, Seed, as_stream


def _votes(length: int) -> pd.DataFrame:
    return pd.DataFrame({"max_iter": np.linspace(100, 250, length).astype(int)})


def _grid(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return _votes(length)


# caret itself has no such method, so it stays out of the registry.
_GREEDY = Method(
    label="Greedy Mean Squared Error Optimizer",
    package="caretEnsemble 4.0.1",
    estimator=GreedyMSE,
    parameters=("max_iter",),
    simplest_first=("max_iter",),
    grid=_grid,
    random_grid=_grid,
)


@dataclass(frozen=True, repr=False, eq=False)
class CaretStack(Shown):
    """Members, and a model that predicts the target from their predictions."""

    models: CaretList
    ens_model: TrainResult

    @property
    def error(self) -> pd.DataFrame:
        return self.ens_model.results

    def predict(self, data: Any = None) -> Floats:
        """One value for each row; NaN where a member has none. With no data, out of fold."""
        if data is None:
            return out_of_fold("The stack", self.ens_model).to_numpy()
        by_member = self.models.predict(data)
        return np.where(by_member.isna().any(axis=1), np.nan, self.ens_model.predict(by_member))

    def summary(self) -> pd.DataFrame:
        """The resampled scores of the whole, in a first row, and of each member."""
        parts = CaretList({"ensemble": self.ens_model}), self.models
        return pd.concat([part.summary() for part in parts])

    def _blocks(self) -> list[Block]:
        heading = f"The following models were ensembled: {', '.join(self.models)}"
        return [heading, *train_blocks(self.ens_model)]


class CaretEnsemble(CaretStack):
    """A weighted mean of the members."""

    @property
    def weights(self) -> pd.Series:
        return self.ens_model.final_model.model_weights_

    def _blocks(self) -> list[Block]:
        weights = Table({"weight": formatted(self.weights)}, row_names=list(self.weights.index))
        return [*super()._blocks(), weights]


def caret_stack(
    models: Mapping[str, TrainResult],
    method: Any = "rf",
    *,
    new_x: Any = None,
    new_y: Any = None,
    control: TrainControl | None = None,
    rng: Seed = None,
    **arguments: Any,
) -> CaretStack:
    """Train a model on the members' out-of-fold predictions.

    Parameters
    ----------
    models : a `caret_list`, or fits by name that saved their predictions.
    method : anything that `train` takes.
    new_x, new_y : other rows, whose predictions are used in place of the out-of-fold ones.
    control : by default five new folds.
    **arguments : passed to `train`.
    """
    members, stream = CaretList(models), as_stream(rng)
    if (new_x is None) != (new_y is None):
        raise InputError("new_x and new_y go together.")
    by_member = members.predict(new_x)
    if new_y is None:
        new_y = next(iter(members.values())).target[by_member.index]
    target = as_target(new_y, len(by_member))
    control = control or default_control(target, stream)
    on_top = train(by_member, target, method, control=control, rng=stream, **arguments)
    return CaretStack(members, on_top)


def caret_ensemble(
    models: Mapping[str, TrainResult],
    *,
    tune_grid: Grid | None = None,
    tune_length: int = 1,
    **arguments: Any,
) -> CaretEnsemble:
    """Average the members with greedy weights. The other arguments are those of `caret_stack`."""
    if "method" in arguments:
        raise InputError("caret_ensemble takes no method. Use caret_stack for that.")
    grid = _votes(require_count("tune_length", tune_length)) if tune_grid is None else tune_grid
    stack = caret_stack(models, GreedyMSE(), tune_grid=grid, **arguments)
    weighted = stack.ens_model.final_model.estimator_
    on_top = replace(stack.ens_model, method="greedyMSE", record=_GREEDY, final_model=weighted)
    return CaretEnsemble(stack.models, on_top)
