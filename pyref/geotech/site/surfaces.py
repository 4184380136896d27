"""Fitted surfaces as plain data, so that a site model can be saved. Each maps places to values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.gaussian_process.kernels import Matern

from pyref.core.arrays import Floats

Surface = Callable[[Floats], Floats]

COVARIANCE = Matern(nu=0.5)
_PLACES_PER_PASS = 2000


def with_log_depth(places: Floats) -> Floats:
    return np.column_stack([places[:, :2], np.log1p(places[:, 2])])


@dataclass(frozen=True)
class Trend:
    centre: float
    mean: float
    slope: float

    def __call__(self, at: Floats) -> Floats:
        return self.mean + self.slope * (at[:, 2] - self.centre)


@dataclass(frozen=True, eq=False)
class Kriged:
    points: Floats
    weights: Floats

    def __call__(self, at: Floats) -> Floats:
        return COVARIANCE(at, self.points) @ self.weights


@dataclass(frozen=True, eq=False)
class Modelled:
    model: Any

    def __call__(self, at: Floats) -> Floats:
        return self.model.predict(at)


@dataclass(frozen=True, eq=False)
class AroundTrend:
    trend: Trend
    residual: Surface
    centre: Floats
    scales: Floats
    spread: float

    def __call__(self, at: Floats) -> Floats:
        passes = np.array_split((at - self.centre) / self.scales, -(-len(at) // _PLACES_PER_PASS))
        return self.trend(at) + self.spread * np.concatenate(list(map(self.residual, passes)))


@dataclass(frozen=True, eq=False)
class Blend:
    members: list[Surface]

    def __call__(self, at: Floats) -> Floats:
        return np.mean([np.maximum(surface(at), 0) for surface in self.members], axis=0)


@dataclass(frozen=True, eq=False)
class Blows:
    """N at true depths, from a surface of its roots at logarithmic ones."""

    roots: Surface

    def __call__(self, at: Floats) -> Floats:
        return np.maximum(self.roots(with_log_depth(at)), 0) ** 2
