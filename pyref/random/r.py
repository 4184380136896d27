"""R's default random stream."""

import math
import secrets
from numbers import Integral, Real
from statistics import NormalDist
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError, require_choice, require_count
from pyref.random import sampling, twister

SampleKind = Literal["Rejection", "Rounding"]
Seed: TypeAlias = "int | RRandom | None"

INTEGER_MAX = 2**31 - 1
_LARGEST_POPULATION = 4_500_000_000_000_000
_LARGEST_SHUFFLED_POPULATION = 10**7
_MOST_LIKELY_ITEMS_WITHOUT_ALIASES = 200
_NORMAL_STEPS = 2.0**27
_KIND_CODES: dict[SampleKind, int] = {"Rounding": 403, "Rejection": 10403}


class RRandom:
    """The stream that `set.seed(seed)` starts in R.

    `sample_kind="Rounding"` gives the `sample` of R before 3.6. With no seed, the stream starts
    from the operating system's entropy. A stream must not be shared between threads.
    """

    def __init__(self, seed: int | None = None, sample_kind: SampleKind = "Rejection") -> None:
        require_choice("sample_kind", sample_kind, get_args(SampleKind))
        self.sample_kind = sample_kind
        self.set_seed(secrets.randbelow(INTEGER_MAX) if seed is None else seed)

    @classmethod
    def from_random_seed(cls, values: ArrayLike) -> Self:
        """The stream whose state R shows as `values` in `.Random.seed`."""
        # R's integer NA has the bits of the lowest integer, which a state may well hold.
        numbers = np.nan_to_num(np.asarray(values, float).ravel(), nan=-INTEGER_MAX - 1)
        kinds = {code: kind for kind, code in _KIND_CODES.items()}
        if numbers.size == 0 or numbers[0] not in kinds:
            raise InputError(
                "pyref has only R's default generator, Mersenne-Twister with Inversion, and this "
                ".Random.seed is another's. See RNGkind() in R."
            )
        are_words = (numbers == numbers.clip(-INTEGER_MAX - 1, INTEGER_MAX).round()).all()
        if (
            numbers.size != twister.WORDS + 2
            or not are_words
            or not 0 < numbers[1] <= twister.WORDS
        ):
            raise InputError(
                f".Random.seed must be {twister.WORDS + 2} of R's integers, "
                f"with a position from 1 to {twister.WORDS} in second place."
            )
        stream = cls(0, kinds[int(numbers[0])])
        stream.state = np.roll(numbers[1:].astype(np.int32).view(np.uint32), -1)
        return stream

    def set_seed(self, seed: int) -> None:
        """`set.seed(seed)`."""
        self.state = twister.seeded_state(require_count("seed", seed, -INTEGER_MAX, INTEGER_MAX))

    def with_seed(self, seed: int) -> "RRandom":
        """A new stream from `seed`, with this one's sampler."""
        return RRandom(seed, self.sample_kind)

    @property
    def random_seed(self) -> Ints:
        """The state as R shows it in `.Random.seed`."""
        kinds = _KIND_CODES[self.sample_kind]
        return np.concatenate([[kinds], np.roll(self.state, 1).view(np.int32)], dtype=np.int64)

    def runif(self, n: int, min: float = 0.0, max: float = 1.0) -> Floats:
        """`runif(n, min, max)`. As in R, an empty range spends no draws."""
        if not (math.isfinite(min) and math.isfinite(max) and min <= max):
            raise InputError(f"runif needs finite limits with min <= max, not {min} and {max}.")
        uniforms = np.zeros(require_count("n", n, 0))
        if min < max:
            twister.fill_uniform(self.state, uniforms)
        return min + (max - min) * uniforms

    def rnorm(self, n: int, mean: float = 0.0, sd: float = 1.0) -> Floats:
        """`rnorm(n, mean, sd)`, by inversion of two uniforms each. `sd=0` spends no draws."""
        if not (math.isfinite(mean) and math.isfinite(sd) and sd >= 0):
            raise InputError(f"rnorm needs a finite mean and sd >= 0, not {mean} and {sd}.")
        n = require_count("n", n, 0)
        if sd == 0:
            return np.full(n, float(mean))
        coarse, fine = self.runif(2 * n).reshape(n, 2).T
        levels = (np.floor(_NORMAL_STEPS * coarse) + fine) / _NORMAL_STEPS
        # The standard library and R both use Wichura's AS 241; SciPy differs in the last bits.
        return mean + sd * np.fromiter(map(NormalDist().inv_cdf, levels.tolist()), float, n)

    def sample(
        self,
        x: ArrayLike,
        size: float | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """`sample(x, size, replace, prob)`: items of `x`, or of 1 to `x` if it is one number."""
        if isinstance(x, Real):
            return self.sample_positions(require_count("x", x), size, replace, prob) + 1
        items = np.asarray(x)
        if items.ndim != 1:
            raise InputError(f"sample needs a number or a flat sequence, not shape {items.shape}.")
        return items[self.sample_positions(len(items), size, replace, prob)]

    def sample_positions(
        self,
        n: int,
        size: float | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> Ints:
        """`sample(n, size, replace, prob) - 1`, ready for `iloc`. A fractional size is cut down."""
        n = require_count("n", n, 0, _LARGEST_POPULATION)
        count = n if size is None else require_count("size", np.floor(size), 0)
        if count > n and not (replace and n):
            raise InputError(f"Cannot draw {count} from {n} items without replacement.")
        if prob is not None:
            return self._weighted_positions(_normalised(prob, n), count, replace)
        if replace or count < 2:
            route = sampling.with_replacement
        elif n > _LARGEST_SHUFFLED_POPULATION and count <= n / 2:
            route = sampling.redrawing_repeats
        else:
            require_count("A population that is mostly drawn", n, maximum=INTEGER_MAX)
            route = sampling.without_replacement
        return route(self.state, n, count, self.sample_kind == "Rounding")

    def _weighted_positions(self, weights: Floats, size: int, replace: bool) -> Ints:
        if not replace:
            if size > (available := np.count_nonzero(weights)):
                raise InputError(f"Cannot draw {size}: only {available} items have any weight.")
            return sampling.by_remaining_weight(self.runif(size), weights)
        if np.count_nonzero(len(weights) * weights > 0.1) > _MOST_LIKELY_ITEMS_WITHOUT_ALIASES:
            rounding = self.sample_kind == "Rounding"
            return sampling.by_alias_table(self.state, weights, size, rounding)
        return sampling.by_cumulative_weight(self.runif(size), weights)

    def __repr__(self) -> str:
        return f"<RRandom, {self.sample_kind} sampler>"


def as_stream(source: object) -> RRandom:
    """A whole number is `set.seed`'s argument. A stream is used in place, and so moves on."""
    if isinstance(source, RRandom):
        return source
    if source is None or isinstance(source, Integral):
        return RRandom(None if source is None else int(source))
    raise InputError(f"Expected a seed, an RRandom or None, not {source!r}.")


def _normalised(prob: ArrayLike, n: int) -> Floats:
    weights = np.asarray(prob, dtype=float)
    if weights.shape != (n,):
        raise InputError(f"prob needs one weight for each of the {n} items, not {weights.size}.")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise InputError("prob must be finite, not negative, and not all zero.")
    return weights / np.cumsum(weights)[-1]
