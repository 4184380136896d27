"""The models that compete for a site. Each maps places (x, y, depth, in metres) to N.

All work on the square root of N, whose errors are nearly even and symmetric, and on log(1 + depth),
since layers are thinner near the surface.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor

from pyref.core.arrays import Floats
from pyref.geotech.site.surfaces import (
    COVARIANCE,
    AroundTrend,
    Blows,
    Kriged,
    Modelled,
    Surface,
    Trend,
    with_log_depth,
)
from pyref.models import SVR, RandomForest

Settings = Mapping[str, float]

HORIZONTAL, VERTICAL = "horizontal scale (m)", "vertical scale (log depth)"
MOST_ROWS_FOR_KRIGING = 5000


@dataclass(frozen=True)
class Candidate:
    name: str
    learn: Callable[[Floats, Floats, Settings], Surface]
    """Fits the roots of N at places with logarithmic depths."""
    ladders: Mapping[str, list[float]]
    """The values that each setting may take. The search starts from the middle ones."""

    def fit(self, places: Floats, blows: Floats, settings: Settings) -> Surface:
        return Blows(self.learn(with_log_depth(places), np.sqrt(blows), settings))


def candidates_for(places: Floats) -> list[Candidate]:
    """The depth trend, and then those that vary across the site."""
    width = np.hypot(*np.ptp(places[:, :2], axis=0)) or 1.0
    scales = {HORIZONTAL: _ladder(width / 512, 2, 11), VERTICAL: _ladder(1 / 8, 2, 7)}
    candidates = [
        Candidate("Depth trend", _depth_trend, {}),
        Candidate("SVR", _support_vectors, scales | {"C": _ladder(1 / 27, 3, 7)}),
        Candidate("Forest", _forest, {"mtry": [1, 2, 3], "nodesize": _ladder(5, 2, 4)}),
    ]
    if len(places) <= MOST_ROWS_FOR_KRIGING:
        candidates.append(
            Candidate("Kriging", _kriging, scales | {"nugget": _ladder(1 / 64, 2, 10)})
        )
    return candidates


def _ladder(lowest: float, factor: int, rungs: int) -> list[float]:
    return [lowest * factor**rung for rung in range(rungs)]


def _depth_trend(places: Floats, roots: Floats, settings: Settings) -> Trend:
    """A straight line, which is level if all tests are at one depth."""
    centre, mean = places[:, 2].mean(), roots.mean()
    offsets = places[:, 2] - centre
    slope = offsets @ (roots - mean) / (offsets @ offsets) if np.ptp(offsets) else 0.0
    return Trend(centre, mean, float(slope))


def _around_trend(
    learn: Callable[[Floats, Floats], Surface], places: Floats, roots: Floats, settings: Settings
) -> Surface:
    """Fit what the depth trend leaves, so that far from any borehole the trend remains.

    The coordinates are centred, and horizontal and vertical distances have their own scales.
    """
    trend, centre = _depth_trend(places, roots, settings), places.mean(axis=0)
    scales = np.array([settings[HORIZONTAL], settings[HORIZONTAL], settings[VERTICAL]])
    residuals = roots - trend(places)
    spread = residuals.std() or 1.0
    residual = learn((places - centre) / scales, residuals / spread)
    return AroundTrend(trend, residual, centre, scales, spread)


def _support_vectors(places: Floats, roots: Floats, settings: Settings) -> Surface:
    model = SVR(C=settings["C"], epsilon=0.1, gamma=0.5)
    return _around_trend(lambda *data: Modelled(model.fit(*data)), places, roots, settings)


def _kriging(places: Floats, roots: Floats, settings: Settings) -> Surface:
    """An exponential covariance. The nugget is given as a multiple of the sill."""
    model = GaussianProcessRegressor(COVARIANCE, alpha=settings["nugget"], optimizer=None)
    return _around_trend(lambda x, y: Kriged(x, model.fit(x, y).alpha_), places, roots, settings)


def _forest(places: Floats, roots: Floats, settings: Settings) -> Surface:
    mtry, nodesize = int(settings["mtry"]), int(settings["nodesize"])
    forest = RandomForest(ntree=200, mtry=mtry, nodesize=nodesize, oob_score=False, random_state=1)
    return Modelled(forest.fit(places, roots))
