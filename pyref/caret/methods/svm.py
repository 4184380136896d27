"""kernlab's support vector machines."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid, powers
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.ksvm import KSVM, SigmaRange, sigma_range, standardised
from pyref.random import RRandom

_DIFFERS = (
    "kernlab stops short of the optimum, so candidates that nearly tie can be ranked differently. "
    "Only eps-svr, and factors need a formula."
)


def _costs(length: int) -> list[float]:
    return powers(2, np.arange(length) - 2.0)


def _random_costs(length: int, rng: RRandom) -> list[float]:
    return powers(2, rng.runif(length, -5, 10))


def _sigmas(design: Design, rng: RRandom) -> SigmaRange:
    return sigma_range(standardised(design), rng)


def _unit_cost(*_: object) -> pd.DataFrame:
    return expand_grid({"C": 1.0})


def _cost(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"C": _costs(length)})


def _cost_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"C": _random_costs(length, rng)})


def _radial(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"sigma": _sigmas(design, rng).middle, "C": _costs(length)})


def _radial_sigma(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    low, _, high = _sigmas(design, rng)
    return expand_grid({"sigma": np.linspace(low, high, min(6, length)), "C": _costs(length)})


def _radial_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    low, _, high = map(math.log, _sigmas(design, rng))
    margin = 0.75 * (high - low)
    sigmas = [math.exp(power) for power in rng.runif(length, low - margin, high + margin)]
    return pd.DataFrame({"sigma": sigmas, "C": _random_costs(length, rng)})


def _polynomial(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    degrees, scales = np.arange(min(length, 3)) + 1, powers(10, np.arange(length) - 3.0)
    return expand_grid({"degree": degrees, "scale": scales, "C": _costs(length)})


def _polynomial_at_random(
    design: Design, target: Floats, length: int, rng: RRandom
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "degree": rng.sample(3, length, replace=True),
            "scale": powers(10, rng.runif(length, -5, math.log10(2))),
            "C": _random_costs(length, rng),
        }
    )


_KERNELS = {"rbfdot": "Radial Basis Function", "vanilladot": "Linear", "polydot": "Polynomial"}


def _method(kernel: str, **tuning: Any) -> Method:
    return Method(
        label=f"Support Vector Machines with {_KERNELS[kernel]} Kernel",
        package="kernlab 0.9-33",
        estimator=KSVM,
        level="same optimum",
        differs=_DIFFERS,
        # caret lets no argument reach kernlab's kernel.
        fixed={"kernel": kernel, "sigma": None, "degree": 1, "scale": 1.0, "offset": 1.0},
        **tuning,
    )


METHODS = {
    "svmRadial": _method(
        "rbfdot",
        parameters=("sigma", "C"),
        simplest_first=("C", "sigma"),
        descending=("sigma",),
        grid=_radial,
        random_grid=_radial_at_random,
    ),
    "svmRadialCost": _method(
        "rbfdot",
        parameters=("C",),
        simplest_first=("C",),
        grid=_cost,
        random_grid=_cost_at_random,
    ),
    "svmRadialSigma": _method(
        "rbfdot",
        parameters=("sigma", "C"),
        simplest_first=("C", "sigma"),
        descending=("sigma",),
        grid=_radial_sigma,
        random_grid=_radial_at_random,
    ),
    "svmLinear": _method(
        "vanilladot",
        parameters=("C",),
        simplest_first=("C",),
        grid=_unit_cost,
        random_grid=_cost_at_random,
    ),
    "svmPoly": _method(
        "polydot",
        parameters=("degree", "scale", "C"),
        simplest_first=("degree", "C", "scale"),
        grid=_polynomial,
        random_grid=_polynomial_at_random,
    ),
}
