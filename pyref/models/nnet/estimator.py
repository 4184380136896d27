"""nnet's network, and caret's average of several."""

import warnings
from numbers import Real

import numpy as np
import pandas as pd

from pyref.core.arithmetic import r_row_sums, r_sum
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning, require_count, require_not_negative
from pyref.models.base import WeightedRegressor
from pyref.models.nnet.descent import Limits, descend
from pyref.models.nnet.forward import Activity, Shape, in_blocks, outputs
from pyref.models.nnet.metric import Metric
from pyref.models.nnet.objective import Inputs, Objective
from pyref.random import RRandom, Seed, as_stream
from pyref.random.r import INTEGER_MAX

_MEMBER_SEEDS = 100_000


class _Networks(WeightedRegressor):
    """The settings and the training that one network and an average of networks share."""

    def __init__(
        self,
        size: int = 5,
        decay: float = 0.0,
        *,
        linout: bool = False,
        skip: bool = False,
        rang: float = 0.7,
        maxit: int = 100,
        max_nwts: int = 1000,
        abstol: float = 1e-4,
        reltol: float = 1e-8,
        random_state: Seed = None,
    ) -> None:
        self.size = size
        self.decay = decay
        self.linout = linout
        self.skip = skip
        self.rang = rang
        self.maxit = maxit
        self.max_nwts = max_nwts
        self.abstol = abstol
        self.reltol = reltol
        self.random_state = random_state

    def _prepare(self, design: Design, target: Floats) -> Design:
        """Check the network against the data, and return the columns that feed it."""
        matrix = self._as_numbers(design)
        self.coefnames_ = matrix.names
        shape = self._shape
        if not (shape.n_inputs and (shape.size or shape.skip)):
            raise InputError("A network needs a predictor, and a size above 0 or skip=True.")
        if shape.n_weights > require_count("max_nwts", self.max_nwts):
            raise InputError(
                f"The network would have {shape.n_weights} weights, and max_nwts is "
                f"{self.max_nwts}. Raise max_nwts or lower size."
            )
        if not shape.linout and (target.min() < 0 or target.max() > 1):
            message = (
                "The output is logistic, but the target is not within 0 to 1. Pass linout=True."
            )
            warnings.warn(message, PyrefWarning, stacklevel=2)
        return matrix

    @property
    def _shape(self) -> Shape:
        size = require_count("size", self.size, 0)
        skip, linout = _flag("skip", self.skip), _flag("linout", self.linout)
        return Shape(len(self.coefnames_), size, skip, linout)

    def _train(
        self, matrix: Design, target: Floats, case_weights: Floats, stream: RRandom
    ) -> tuple[Floats, float, int]:
        """From a new random start: the weights, the objective, and R's code of convergence."""
        shape, rang, decay = (
            self._shape,
            require_not_negative("rang", self.rang),
            require_not_negative("decay", self.decay),
        )
        maxit = require_count("maxit", self.maxit, 0, INTEGER_MAX)
        limits = Limits(
            maxit,
            require_not_negative("abstol", self.abstol),
            require_not_negative("reltol", self.reltol),
        )
        weights = stream.runif(shape.n_weights, -rang, rang)
        objective = Objective.of(shape, decay, matrix.derived(_inputs), target, case_weights)
        value, iterations = descend(objective, weights, Metric.blank(len(weights)), limits)
        if maxit and not iterations:
            raise InputError("The error at the starting weights overflows. Rescale the data.")
        return weights, value, int(iterations >= maxit > 0)

    def _outputs(self, design: Design, networks: Floats) -> list[Floats]:
        shape, blocks = self._shape, self._as_numbers(design).derived(_blocks)
        if networks.shape[1] != shape.n_weights:  # the kernel checks no bounds
            raise InputError("size or skip has changed since the fit. Fit the model again.")
        activity = Activity.blank(1, shape.size)
        return [outputs(shape, weights, blocks, activity)[: len(design)] for weights in networks]


class NNet(_Networks):
    """R's `nnet` for regression: one layer of logistic units, trained by BFGS.

    Parameters
    ----------
    size : the number of hidden units. It may be 0 with `skip`.
    decay : the penalty on the sum of squared weights, biases included.
    linout : a linear output. As in R the default is logistic, so it cannot leave 0 to 1.
    skip : also connect the inputs straight to the output.
    rang : the starting weights are uniform within ±rang.
    maxit, abstol, reltol : stop after so many iterations, at an objective this small, or when it
        falls by less than this share.
    max_nwts : R's `MaxNWts`, the most weights allowed. Memory grows with their square.

    Attributes
    ----------
    wts_ : the weights, in R's order.
    value_ : the weighted sum of squared errors, plus the penalty.
    convergence_ : 1 if `maxit` was reached, and otherwise 0.
    coefnames_ : the inputs' names, with factors as dummies.
    """

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        matrix, stream = self._prepare(design, target), as_stream(self.random_state)
        self.wts_, self.value_, self.convergence_ = self._train(matrix, target, weights, stream)

    def predict_design(self, design: Design) -> Floats:
        return self._outputs(design, self.wts_[None])[0]

    def importance(self) -> pd.Series:
        """Garson's share of each input in the hidden units' weights, in percent, as in caret."""
        n_inputs, size, *_ = self._shape
        if not size:
            raise InputError("Garson's importance needs a hidden unit.")
        into, out_of = np.split(np.abs(self.wts_), [size * (n_inputs + 1)])
        paths = into.reshape(size, -1)[:, 1:] * out_of[1 : size + 1, None]
        with np.errstate(invalid="ignore"):  # a unit with no weight gives NaN, as in caret
            totals = r_row_sums((paths / r_row_sums(paths)[:, None]).T)
        return pd.Series(totals / r_sum(totals) * 100, self.coefnames_)


class AvNNet(_Networks):
    """caret's `avNNet`: the mean of several `NNet`s, each from a seed of its own.

    Parameters
    ----------
    repeats : the number of networks.
    bag : train each on a bootstrap sample. As in caret, case weights are not resampled with it.

    The others are `NNet`'s. `wts_`, `value_` and `convergence_` have a row for each network, and
    `seeds_` holds their seeds.
    """

    def __init__(
        self,
        size: int = 5,
        decay: float = 0.0,
        *,
        repeats: int = 5,
        bag: bool = False,
        linout: bool = False,
        skip: bool = False,
        rang: float = 0.7,
        maxit: int = 100,
        max_nwts: int = 1000,
        abstol: float = 1e-4,
        reltol: float = 1e-8,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            size,
            decay,
            linout=linout,
            skip=skip,
            rang=rang,
            maxit=maxit,
            max_nwts=max_nwts,
            abstol=abstol,
            reltol=reltol,
            random_state=random_state,
        )
        self.repeats = repeats
        self.bag = bag

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        matrix, stream = self._prepare(design, target), as_stream(self.random_state)
        repeats = require_count("repeats", self.repeats, maximum=_MEMBER_SEEDS)
        bag = _flag("bag", self.bag)
        self.seeds_ = stream.sample(_MEMBER_SEEDS, repeats)
        members = []
        for seed in self.seeds_.tolist():
            stream.set_seed(seed)  # caret leaves its caller's stream where the last member ends
            if bag:
                rows = stream.sample_positions(len(target), replace=True)
                members.append(self._train(matrix.take(rows), target[rows], weights, stream))
            else:
                members.append(self._train(matrix, target, weights, stream))
        self.wts_, self.value_, self.convergence_ = map(np.array, zip(*members, strict=True))

    def predict_design(self, design: Design) -> Floats:
        # R's mean of each row: in long double, with a second pass to correct it.
        members = np.array(self._outputs(design, self.wts_), np.longdouble)
        rough = sum(members) / len(members)
        return np.asarray(rough + sum(members - rough) / len(members), float)


def _inputs(matrix: Design) -> Inputs:
    return Inputs.of(matrix.values)


def _blocks(matrix: Design) -> Floats:
    return in_blocks(matrix.values)


def _flag(name: str, value: object) -> bool:
    """R's scripts often write 1 for TRUE."""
    if isinstance(value, Real | np.bool_) and value in (0, 1):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {value!r}.")
