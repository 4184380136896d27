"""Fisher scoring, from R's start and to R's stop.

That stop leaves some links about 1e-5 from the optimum, so another library's numbers would differ.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError
from pyref.models.glm.families import FAMILIES, LINKS, Family, Link


class Solution(NamedTuple):
    coefficients: Floats
    """With 0 for a column that the earlier ones explain."""
    kept: Ints
    triangle: Floats
    """Of the kept columns, as the last step weighted them."""
    means: Floats
    deviance: float
    pearson: float
    n_steps: int
    has_converged: bool
    was_shortened: bool


@np.errstate(all="ignore")  # a step may leave the link's range, and is then shortened
def score(
    x: Floats, y: Floats, weights: Floats, family: Family, link: Link, epsilon: float, maxit: int
) -> Solution:
    def deviance_at(eta: Floats) -> float:
        """Not finite if the family or the link does not allow `eta`."""
        mu = link.inverse(eta)
        if (link.is_positive and eta.min() <= 0) or (family.power in (1, 2) and mu.min() <= 0):
            return np.nan
        return float(weights @ family.deviance(y, mu))

    eta = link.forward(y + 0.1 if family.power == 1 else y)
    deviance, coefficients = deviance_at(eta), None
    if not np.isfinite(deviance) or not np.isfinite(eta).all():
        raise InputError(f"The link cannot take the target's values, whose least is {y.min():g}.")
    is_linear = family is FAMILIES["gaussian"] and link is LINKS["identity"]

    n_steps, has_converged = 0, False
    while n_steps < maxit and not has_converged:
        n_steps += 1
        mu, slope = link.inverse(eta), link.slope(eta)
        working = weights * slope**2 / mu**family.power
        if not (np.isfinite(working) & (working >= 0)).all():
            raise InputError("The fit diverged. Try another link, such as log.")
        kept, triangle = _triangle(x, eta + (y - mu) / slope, working, min(1e-7, epsilon / 1000))
        proposed = np.zeros(x.shape[1])
        proposed[kept] = solve_triangular(triangle[:, :-1], triangle[:, -1], check_finite=False)

        halvings = 0
        while not np.isfinite(reached := deviance_at(eta := x @ proposed)):
            if coefficients is None or halvings == maxit:
                raise InputError(
                    "No coefficients were found that keep every mean within the family's range. "
                    "Try another link, such as log."
                )
            proposed, halvings = (proposed + coefficients) / 2, halvings + 1
        has_converged = is_linear or abs(reached - deviance) / (abs(reached) + 0.1) < epsilon
        deviance, coefficients = reached, proposed

    mu = link.inverse(eta)
    pearson = float(working @ ((y - mu) / link.slope(eta)) ** 2)
    return Solution(
        proposed,
        kept,
        triangle[:, :-1],
        mu,
        deviance,
        pearson,
        n_steps,
        has_converged,
        halvings > 0,
    )


def _triangle(x: Floats, y: Floats, weights: Floats, tolerance: float) -> tuple[Ints, Floats]:
    """The columns that the earlier ones do not explain, and R of their weighted QR beside `y`."""
    table = np.empty((len(y), x.shape[1] + 1), order="F")
    table[:, :-1], table[:, -1] = x, y
    table *= np.sqrt(weights)[:, None]
    triangle, kept = np.linalg.qr(table, mode="r"), np.arange(x.shape[1])
    limits = tolerance * np.linalg.norm(triangle, axis=0)
    while True:
        rank = min(len(kept), len(y))
        aliased = np.flatnonzero(np.abs(triangle.diagonal()[:rank]) <= limits[kept[:rank]])
        if not len(aliased):
            return kept[:rank], triangle[:rank, [*range(rank), -1]]
        kept = np.delete(kept, aliased[0])
        triangle = np.linalg.qr(np.delete(triangle, aliased[0], axis=1), mode="r")
