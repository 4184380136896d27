"""rpart's regression trees, alone and bagged."""

from operator import attrgetter

import numpy as np
import pandas as pd

from pyref.caret.methods.record import NO_PARAMETER, Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.models.rpart import BaggedTrees, RPart
from pyref.models.rpart.estimator import RPartByDepth
from pyref.models.rpart.fitting import draw_folds, usable_rows
from pyref.random import RRandom


def _whole_table(design: Design, target: Floats, rng: RRandom) -> pd.DataFrame:
    """caret's grids come from a default tree with cp = 0, whose cross-validation they ignore."""
    if np.ptp(target) == 0:
        raise InputError("The target is constant, so a tree has nothing to tune.")
    draw_folds(10, len(usable_rows(design, None)), rng)
    return RPart(cp=0, xval=0, random_state=rng).fit_design(design, target).cptable_


def _cp(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    cp = _whole_table(design, target, rng)["CP"].to_numpy()
    return pd.DataFrame(
        {"cp": cp[:length] if length <= len(cp) else np.linspace(cp[-1], cp[0], length)}
    )


def _cp_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    cp = _whole_table(design, target, rng)["CP"].to_numpy()
    return pd.DataFrame({"cp": rng.sample(cp, length, replace=True)})


def _depths(design: Design, target: Floats, rng: RRandom) -> list[int]:
    """caret takes the table's numbers of splits for depths."""
    depths = [n for n in _whole_table(design, target, rng)["nsplit"] if 0 < n <= 30]
    if not depths:
        raise InputError("No pruning of a default tree has 1 to 30 splits. Give a tune_grid.")
    return depths


def _depth(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"maxdepth": _depths(design, target, rng)[:length]})


def _depth_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    depths = _depths(design, target, rng)
    choices = depths if len(depths) > 1 else depths[0]  # R's sample takes k for 1:k
    return expand_grid({"maxdepth": rng.sample(choices, length, replace=True)})


def _no_grid(*_: object) -> pd.DataFrame:
    return expand_grid({NO_PARAMETER: "none"})


def _out_of_bag(model: BaggedTrees) -> dict[str, float]:
    """caret scores each tree alone, not the bag."""
    scores = model.oob_scores_
    return {**scores.mean(), **scores.std().add_suffix("SD")}


_PLAIN_CONTROL = "The settings of `rpart.control` are plain arguments."

METHODS = {
    "rpart": Method(
        label="CART",
        package="rpart 4.1.27",
        estimator=RPart,
        parameters=("cp",),
        simplest_first=("cp",),
        descending=("cp",),
        grid=_cp,
        random_grid=_cp_at_random,
        importance=attrgetter("improvement_"),
        fixed={"xval": 0, "post_prune": True},
        while_resampling={"post_prune": False},
        staged_by=("cp",),
        arrange=lambda grid: grid[::-1],
        differs=_PLAIN_CONTROL,
    ),
    "rpart2": Method(
        label="CART",
        package="rpart 4.1.27",
        estimator=RPartByDepth,
        parameters=("maxdepth",),
        simplest_first=("maxdepth",),
        grid=_depth,
        random_grid=_depth_at_random,
        importance=attrgetter("improvement_"),
        fixed={"xval": 0, "post_prune": False},
        staged_by=("maxdepth",),
        differs=_PLAIN_CONTROL,
    ),
    "treebag": Method(
        label="Bagged CART",
        package="ipred 0.9-15",
        estimator=BaggedTrees,
        parameters=(NO_PARAMETER,),
        simplest_first=(NO_PARAMETER,),
        grid=_no_grid,
        random_grid=_no_grid,
        importance=attrgetter("improvement_"),
        while_resampling={"oob_score": False},
        oob=_out_of_bag,
        differs=f"{_PLAIN_CONTROL} Case weights, which R ignores, are refused.",
    ),
}
