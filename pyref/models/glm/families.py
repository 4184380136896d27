"""The families and links for a numeric target, under R's names."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from pyref.core.arrays import Floats


class Link(NamedTuple):
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    """Of the inverse."""
    is_positive: bool = False
    """Whether the linear predictor must be above zero."""


class Family(NamedTuple):
    link: str
    power: int
    """The variance grows as this power of the mean."""
    deviance: Callable[[Floats, Floats], Floats]
    """Of each row, from the target and the mean."""
    misfit: Callable[[Floats, Floats, Floats, float], float]
    """The AIC before the coefficients are counted, from target, mean, weights and deviance."""
    has_dispersion: bool = True


def _positive_exp(eta: Floats) -> Floats:
    return np.maximum(np.exp(eta), np.finfo(float).eps)


LINKS = {
    "identity": Link(np.positive, np.positive, np.ones_like),
    "log": Link(np.log, _positive_exp, _positive_exp),
    "inverse": Link(np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2),
    "sqrt": Link(np.sqrt, np.square, lambda eta: 2 * eta, is_positive=True),
    "1/mu^2": Link(
        lambda mu: 1 / mu**2, lambda eta: eta**-0.5, lambda eta: -0.5 * eta**-1.5, is_positive=True
    ),
}


def _count_deviance(y: Floats, mu: Floats) -> Floats:
    return 2 * (xlogy(y, y / mu) - (y - mu))


def _gaussian_misfit(y: Floats, mu: Floats, weights: Floats, deviance: float) -> float:
    return len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1) - np.log(weights).sum() + 2


def _poisson_misfit(y: Floats, mu: Floats, weights: Floats, deviance: float) -> float:
    return np.inf if (y % 1).any() else -2 * float(weights @ (xlogy(y, mu) - mu - gammaln(y + 1)))


def _gamma_misfit(y: Floats, mu: Floats, weights: Floats, deviance: float) -> float:
    shape = weights.sum() / deviance
    scaled = shape * y / mu
    return 2 - 2 * float(weights @ (shape * np.log(scaled) - scaled - np.log(y) - gammaln(shape)))


def _inverse_gaussian_misfit(y: Floats, mu: Floats, weights: Floats, deviance: float) -> float:
    total = weights.sum()
    return total * (np.log(2 * np.pi * deviance / total) + 1) + 3 * weights @ np.log(y) + 2


FAMILIES = {
    "gaussian": Family("identity", 0, lambda y, mu: (y - mu) ** 2, _gaussian_misfit),
    "poisson": Family("log", 1, _count_deviance, _poisson_misfit, has_dispersion=False),
    "quasipoisson": Family("log", 1, _count_deviance, lambda *_: np.nan),
    "Gamma": Family(
        "inverse", 2, lambda y, mu: 2 * ((y - mu) / mu - np.log(y / mu)), _gamma_misfit
    ),
    "inverse.gaussian": Family(
        "1/mu^2", 3, lambda y, mu: (y - mu) ** 2 / (y * mu**2), _inverse_gaussian_misfit
    ),
}
