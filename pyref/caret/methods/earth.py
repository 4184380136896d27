"""Multivariate adaptive regression splines."""

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.earth import Earth
from pyref.random import RRandom


def _most_earth_terms(design: Design, target: Floats) -> int:
    """caret sizes both grids by the forward pass of a default additive model."""
    n_terms = len(Earth().fit_design(design, target).rss_per_subset_)
    return min(200, n_terms * 3 // 4 + 2)


def _earth(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    nprune = np.linspace(2, _most_earth_terms(design, target), length).astype(int)
    return expand_grid({"nprune": nprune, "degree": 1})


def _earth_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    most = _most_earth_terms(design, target)
    sizes = np.arange(2, most + 1) if most > 2 else 2  # R's sample takes 2:2 for 1:2
    nprune = rng.sample(sizes, length, replace=True)
    return pd.DataFrame({"nprune": nprune, "degree": rng.sample(2, length, replace=True)})


def _gcv_importance(model: Earth) -> pd.Series:
    """caret lists the predictors of any subset, with 0 for one that the chosen subset lacks."""
    is_used = model.dirs_.iloc[model.selected_terms_].any()
    scores = model.importance_
    return scores["gcv"].where(is_used, 0.0)[scores["nsubsets"] > 0]


METHODS = {
    "earth": Method(
        label="Multivariate Adaptive Regression Spline",
        package="earth 5.3.5",
        estimator=Earth,
        parameters=("nprune", "degree"),
        simplest_first=("degree", "nprune"),
        grid=_earth,
        random_grid=_earth_at_random,
        differs="Backward pruning only, with no case weights. Between equally good terms R's "
        "choice depends on its BLAS, and pyref's is that of OpenBLAS's AVX2 kernels.",
        importance=_gcv_importance,
        staged_by=("degree", "nprune"),
    ),
}
