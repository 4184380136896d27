"""MATLAB's default random stream."""

import math
import secrets
from numbers import Integral

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError, require_count

_SEED_FOR_ZERO = 5489


class MatlabRandom:
    """The stream that `rng(seed)` starts in MATLAB. `MatlabRandom(0)` is its stream at start-up.

    With no seed, it starts from the operating system's entropy, like `rng("shuffle")`.
    """

    def __init__(self, seed: int | None = None) -> None:
        self.rng(secrets.randbits(32) if seed is None else seed)

    def rng(self, seed: int) -> None:
        """`rng(seed)`."""
        seed = require_count("seed", seed, 0, 2**32 - 1)
        self._twister = np.random.RandomState(seed or _SEED_FOR_ZERO)

    @property
    def state(self) -> Ints:
        """The twister's 624 words, and then how many of them are spent."""
        _, words, spent, *_ = self._twister.get_state(legacy=True)
        return np.append(words, spent).astype(np.int64)

    @state.setter
    def state(self, state: Ints) -> None:
        words, spent = state[:-1].astype(np.uint32), int(state[-1])
        self._twister.set_state(("MT19937", words, spent, 0, 0.0))

    def rand(self, *shape: int) -> Floats:
        """`rand(m, n, ...)`, filled by column. One size gives a vector, as `rand(1, n)` does."""
        shape = tuple(require_count("A size", size, 0) for size in shape)
        return self._twister.random_sample(math.prod(shape)).reshape(shape, order="F")

    def randperm(self, n: int) -> Ints:
        """`randperm(n)`: the numbers 1 to n. Subtract 1 for positions."""
        return permutations(self.rand(n)) + 1

    def __repr__(self) -> str:
        return "<MatlabRandom>"


def permutations(draws: Floats) -> Ints:
    """The zero-based permutation that `randperm` makes of each row of draws."""
    return np.argsort(draws, kind="stable")


def as_matlab_stream(source: object) -> MatlabRandom:
    """A whole number is `rng`'s argument. A stream is used in place, and so moves on."""
    if isinstance(source, MatlabRandom):
        return source
    if source is None or isinstance(source, Integral):
        return MatlabRandom(None if source is None else int(source))
    raise InputError(f"Expected a seed, a MatlabRandom or None, not {source!r}.")
