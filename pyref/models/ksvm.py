"""Support vector regression under kernlab's conventions."""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np

from pyref.core.arithmetic import r_mean, r_quantile, r_row_sums
from pyref.core.arrays import Bools, Floats, Ints
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design, as_numbers
from pyref.core.errors import InputError, PyrefWarning, require_choice, require_positive
from pyref.core.inputs import as_table, require_complete
from pyref.models.base import Regressor
from pyref.models.svr import SVR
from pyref.random import RRandom, Seed, as_stream

_KERNELS = ("rbfdot", "vanilladot", "polydot")


class KSVM(Regressor):
    """kernlab's `ksvm` for regression: an `SVR` on standardised inputs and target.

    Parameters
    ----------
    C, epsilon, tol : as for `SVR`, but in standard deviations of the target.
    kernel : "rbfdot" for exp(−sigma d²), "vanilladot" for x·y, or "polydot" for
        (scale x·y + offset) ** degree.
    sigma : by default the mean of `sigest`'s outer values, drawn from `random_state`.
    scaled : whether to standardise. One constant column turns all of it off, with a warning.
        A formula's factors are never scaled.

    Attributes
    ----------
    kpar_ : the kernel's parameters, with the sigma that was drawn.
    scaled_ : for each model column, whether it was standardised.
    svr_ : the fitted `SVR`, in standardised units.
    """

    def __init__(
        self,
        C: float = 1.0,  # noqa: N803
        epsilon: float = 0.1,
        *,
        kernel: str = "rbfdot",
        sigma: float | None = None,
        degree: int = 1,
        scale: float = 1.0,
        offset: float = 1.0,
        scaled: bool = True,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.sigma = sigma
        self.degree = degree
        self.scale = scale
        self.offset = offset
        self.scaled = scaled
        self.tol = tol
        self.random_state = random_state

    def _fit(self, design: Design, target: Floats) -> None:
        require_choice("kernel", self.kernel, _KERNELS)
        if len(design) < 2:
            raise InputError("KSVM needs at least 2 rows, and there is only 1 sample.")
        matrix = self._model_matrix(design)
        wanted = ~np.isin(matrix.names, self._dummies(design)) & bool(self.scaled)
        self.scaled_ = _scalable(matrix, wanted)
        self._inputs = _Scaling.of(matrix.values, self.scaled_)
        self._target = _Scaling.of(target[:, None], self.scaled_.any() & (np.ptp(target) > 0))
        points = self._standardised(matrix)

        model = SVR(self.C, self.epsilon, tol=self.tol, **self._choose_kernel(points.values))
        target = self._target.apply(target)
        self.svr_ = model.fit_design(points, target)
        if not len(model.support_):
            raise InputError("There are no support vectors: one constant is within epsilon of y.")

    def with_scaling(
        self, scaled: Bools, centre: Floats, spread: Floats, target: tuple[Floats, Floats]
    ) -> Self:
        """Take the centres and spreads of a fit made elsewhere."""
        self.scaled_ = scaled
        self._inputs, self._target = _Scaling(centre, spread), _Scaling(*target)
        return self

    def with_solution(self, support: Ints, vectors: Design, weights: Floats, bias: float) -> Self:
        """Take that fit's solution, in standardised units."""
        model = SVR(self.C, self.epsilon, tol=self.tol, **self._choose_kernel(vectors.values))
        self.svr_ = model.with_solution(support, vectors, weights, bias)
        return self

    def predict_design(self, design: Design) -> Floats:
        points = self._standardised(self._model_matrix(design))
        return self._target.undo(self.svr_.predict_design(points))

    def _choose_kernel(self, points: Floats) -> dict[str, Any]:
        """Set `kpar_`, and return the same kernel in `SVR`'s terms."""
        self.kpar_: dict[str, float] = {}
        if self.kernel == "vanilladot":
            return {"kernel": "linear"}
        if self.kernel == "polydot":
            scale = require_positive("scale", self.scale)
            self.kpar_ = {"degree": self.degree, "scale": scale, "offset": self.offset}
            return {"kernel": "poly", "degree": self.degree, "gamma": scale, "coef0": self.offset}
        sigma = self.sigma
        if sigma is None:
            sigma = sigma_range(points, as_stream(self.random_state)).middle
        self.kpar_ = {"sigma": require_positive("sigma", sigma)}
        return {"kernel": "rbf", "gamma": sigma}

    def _standardised(self, matrix: Design) -> Design:
        return Design.of_numbers(self._inputs.apply(matrix.values), matrix.names)

    def _model_matrix(self, design: Design) -> Design:
        """With a formula, kernlab drops the intercept, so the first factor keeps every level."""
        if self._formula:
            return model_matrix(design, self._formula.terms, intercept=False)
        if factor := next((column for column in design.columns if column.levels), None):
            raise InputError(f"{factor.name!r} is a factor, which KSVM takes only in a formula.")
        return design

    def _dummies(self, design: Design) -> list[str]:
        terms = self._formula.terms if self._formula else ()
        factors = [t for t in terms if len(t) == 1 and design.columns[t[0]].kind != "number"]
        return model_matrix(design, factors, intercept=False).names


class SigmaRange(NamedTuple):
    """The reciprocals of the 0.9, 0.5 and 0.1 quantiles of some squared distances between rows."""

    low: float
    median: float
    high: float

    @property
    def middle(self) -> float:
        """The default sigma of kernlab, and of caret."""
        return r_mean(np.array([self.low, self.high]))


def sigest(x: Any, *, scaled: bool = True, rng: Seed = None) -> SigmaRange:
    """kernlab's `sigest`: likely values of sigma, from half as many random pairs as rows."""
    table, stream = as_table(x), as_stream(rng)
    require_complete(table)
    if len(table) < 2 or table.empty:
        raise InputError("Estimating sigma needs at least 2 rows and a column.")
    columns = [as_numbers(name, values) for name, values in table.items()]
    design = Design.of_numbers(np.column_stack(columns), list(table.columns))
    return sigma_range(standardised(design) if scaled else design.values, stream)


def standardised(design: Design) -> Floats:
    wanted = np.full(len(design.columns), True)
    return _Scaling.of(design.values, _scalable(design, wanted)).apply(design.values)


def sigma_range(points: Floats, stream: RRandom) -> SigmaRange:
    first, second = (stream.sample_positions(len(points), len(points) // 2, True) for _ in range(2))
    distances = r_row_sums((points[first] - points[second]) ** 2)
    if not distances.any():
        raise InputError("Cannot estimate sigma: the rows of each pair drawn are equal.")
    quantiles = r_quantile(distances[distances > 0], np.array([0.9, 0.5, 0.1]))
    return SigmaRange(*(1 / quantiles).tolist())


class _Scaling(NamedTuple):
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats, chosen: Bools | np.bool_) -> "_Scaling":
        """R's `scale` for the chosen columns, to the last bit, since sigma must be identical."""
        totals = np.cumsum(values, axis=0, dtype=np.longdouble)[-1]
        centre = (totals / len(values)).astype(float)
        spread = np.sqrt(r_row_sums((values - centre).T ** 2) / (len(values) - 1))
        return cls(np.where(chosen, centre, 0.0), np.where(chosen, spread, 1.0))

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.centre


def _scalable(matrix: Design, wanted: Bools) -> Bools:
    """The wanted columns or, if any of them is constant, none."""
    is_constant = wanted & (np.ptp(matrix.values, axis=0) == 0)
    if is_constant.any():
        name = matrix.names[np.argmax(is_constant)]
        message = f"{name!r} is constant, so, as in kernlab, nothing is scaled."
        warnings.warn(message, PyrefWarning, stacklevel=3)
    return wanted & ~is_constant.any()
