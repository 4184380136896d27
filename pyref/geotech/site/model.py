"""The site model: the best of several candidates, with intervals and a mask."""

import math
from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from pyref.core.arrays import Floats, Ints
from pyref.core.design import row_name
from pyref.core.errors import InputError, require_positive
from pyref.core.expressions import Variable
from pyref.core.inputs import as_target, require_complete
from pyref.core.metrics import rmse
from pyref.geotech.site.candidates import Candidate, Settings, candidates_for
from pyref.geotech.site.reach import Reach, tested_distance
from pyref.geotech.site.tuning import blended, tune
from pyref.random import RRandom

FOLDS = 5
MOST_TESTS = 50_000


def borehole_folds(holes: pd.Series, n_folds: int, seed: int) -> Ints:
    """Each row's fold. Boreholes stay whole, and are dealt out evenly in a random order."""
    hole_of_row, names = pd.factorize(holes, sort=True)
    return RRandom(seed).sample_positions(len(names))[hole_of_row] % n_folds


def places_in(table: pd.DataFrame) -> Floats:
    columns = [Variable.column(name).evaluate(table) for name in ("x", "y", "depth")]
    places = np.column_stack([as_target(column, len(table)) for column in columns])
    if (places[:, 2] < 0).any():
        raise InputError(f"The depth is negative in {row_name(table, places[:, 2] < 0)}.")
    return places


class SiteModel:
    """Predicts N at any place from tests with the columns hole, x, y, depth (in metres) and N.

    A depth trend, SVR, a forest and kriging are each tuned by cross-validation over boreholes. The
    last three are also blended, and whichever has the least mean absolute error is used.

    Parameters
    ----------
    level : the share of new tests that an interval should cover.
    max_distance : places farther than this from every borehole are masked. By default it is the
        distance within which 95% of the held-out tests lay.
    seed : for the folds.

    Attributes
    ----------
    comparison_ : each candidate's errors on held-out boreholes, and its settings.
    best_ : the chosen candidate, with its settings and held-out predictions.
    """

    def __init__(
        self,
        *,
        level: float = 0.9,
        max_distance: float | None = None,
        seed: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.level = require_positive("level", level, maximum=0.99)
        self.max_distance = max_distance
        self.seed = seed
        self.n_jobs = n_jobs

    def fit(self, tests: pd.DataFrame, progress: Callable[[str], None] | None = None) -> Self:
        """`progress` is called with each candidate's name as its tuning starts."""
        places, blows = self._checked(tests)
        fold_of_row, tuned = borehole_folds(tests["hole"], FOLDS, self.seed), []
        distance = tested_distance(places, fold_of_row)
        if self.max_distance is not None:
            distance = require_positive("max_distance", self.max_distance)
        self.reach_ = Reach(tests, distance)

        # One BLAS thread for each worker keeps the result independent of their number.
        pools = ThreadpoolController()
        with pools.limit(limits=1), Parallel(self.n_jobs, prefer="threads") as parallel:
            for candidate in candidates_for(places):
                if progress:
                    progress(candidate.name)
                predict = partial(
                    _cross_predict, parallel, pools, candidate, places, blows, fold_of_row
                )
                tuned.append(tune(candidate, blows, predict))
            tuned.append(blended(tuned[1:], blows))
            self.best_ = min(tuned, key=lambda each: each.error)
            self._surface = self.best_.candidate.fit(places, blows, self.best_.settings)

        self.comparison_ = pd.DataFrame(
            [(each.error, rmse(each.held_out, blows), _text(each.settings)) for each in tuned],
            pd.Index([each.candidate.name for each in tuned], name="Model"),
            ["MAE", "RMSE", "Settings"],
        ).astype({"RMSE": float})
        scores = np.sort((blows - self.best_.held_out) / _error_scale(self.best_.held_out))
        outside = math.floor(round((1 - self.level) / 2 * (len(scores) + 1), 9))
        self._score_limits = scores[outside - 1], scores[-outside]
        return self

    def predict(self, points: pd.DataFrame, *, mask: bool = True) -> pd.DataFrame:
        """For each row: N, its interval, the distance to a borehole, and why it is `masked`, if so.

        A masked place gets NaN, unless `mask` is off.
        """
        places, blows = places_in(points), np.full(len(points), np.nan)
        distance, reasons = self.reach_.assess(places)
        wanted = (reasons == "") | (not mask)
        if wanted.any():
            blows[wanted] = self._surface(places[wanted])
        table = self.with_interval(blows).assign(distance=distance, masked=reasons)
        return table.set_axis(points.index)

    def with_interval(self, blows: Floats) -> pd.DataFrame:
        """The interval comes from the errors on held-out boreholes, as in conformal prediction."""
        low, high = (blows + limit * _error_scale(blows) for limit in self._score_limits)
        return pd.DataFrame(
            {"N": blows, "lower": np.clip(low, 0, blows), "upper": np.maximum(high, blows)}
        )

    def _checked(self, tests: pd.DataFrame) -> tuple[Floats, Floats]:
        holes, blows = (Variable.column(name).evaluate(tests) for name in ("hole", "N"))
        require_complete(holes.to_frame())
        fewest = math.ceil(round(2 / (1 - self.level), 9))
        if holes.nunique() < FOLDS or not fewest <= len(tests) <= MOST_TESTS:
            raise InputError(
                f"A site model needs at least {FOLDS} boreholes, and {fewest} to {MOST_TESTS:,} "
                f"full tests. There are {holes.nunique()} and {len(tests):,}."
            )
        counts = as_target(blows, len(tests))
        if (counts < 0).any():
            raise InputError(f"N is negative in {row_name(tests, counts < 0)}.")
        return places_in(tests), counts


def _cross_predict(
    parallel: Parallel,
    pools: ThreadpoolController,
    candidate: Candidate,
    places: Floats,
    blows: Floats,
    fold_of_row: Ints,
    settings: Settings,
) -> Floats:
    def predict_fold(held_out: np.ndarray) -> Floats:
        with pools.limit(limits=1):  # under OpenMP, a limit holds only for the thread that sets it
            return candidate.fit(places[~held_out], blows[~held_out], settings)(places[held_out])

    by_fold = parallel(delayed(predict_fold)(fold_of_row == fold) for fold in range(FOLDS))
    predicted = np.empty(len(blows))
    predicted[np.argsort(fold_of_row, kind="stable")] = np.concatenate(by_fold)
    return predicted


def _error_scale(blows: Floats) -> Floats:
    """Errors grow with the count, about as its square root."""
    return np.sqrt(blows + 1)


def _text(settings: Settings) -> str:
    return "; ".join(f"{name} {float(f'{value:.3g}'):g}" for name, value in settings.items())
