"""nnet's networks, alone and averaged."""

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid, powers
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.nnet import AvNNet, NNet
from pyref.random import RRandom

_SENSITIVE = (
    "Training takes R's exact steps, given inputs equal to the last bit and glibc's `exp`. "
    "pyref warns of a logistic output for a target outside 0 to 1."
)


def _single(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    decays = [0.0, *powers(10, np.linspace(-1, -4, length - 1))]
    return expand_grid({"size": 2 * np.arange(length) + 1, "decay": decays})


def _single_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    sizes = rng.sample(20, length, replace=True)
    return pd.DataFrame({"size": sizes, "decay": powers(10, rng.runif(length, -5, 1))})


def _averaged(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return _single(design, target, length, rng).assign(bag=False)


def _averaged_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    grid = _single_at_random(design, target, length, rng)
    return grid.assign(bag=rng.sample([True, False], length, replace=True))


def _importance(model: NNet) -> pd.Series:
    """caret names a factor's only dummy after the factor. With more dummies, it stops."""
    scores = model.importance()
    if len(scores) == len(model.columns_):
        return scores.set_axis([column.name for column in model.columns_])
    return scores


METHODS = {
    "nnet": Method(
        label="Neural Network",
        package="nnet 7.3-21",
        estimator=NNet,
        parameters=("size", "decay"),
        simplest_first=("size", "decay"),
        descending=("decay",),
        grid=_single,
        random_grid=_single_at_random,
        importance=_importance,
        differs=_SENSITIVE,
    ),
    "avNNet": Method(
        label="Model Averaged Neural Network",
        package="nnet 7.3-21",
        estimator=AvNNet,
        parameters=("size", "decay", "bag"),
        simplest_first=("size", "decay"),
        descending=("decay",),
        grid=_averaged,
        random_grid=_averaged_at_random,
        differs=_SENSITIVE,
    ),
}
