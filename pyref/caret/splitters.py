"""caret's resampling schemes as scikit-learn splitters.

A splitter copies its stream when it is made, so every call of `split` gives the same folds.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from pyref.caret.control import TrainControl
from pyref.caret.partitions import all_but, group_k_fold
from pyref.caret.resampling import draw_resamples
from pyref.core.arrays import Ints
from pyref.core.errors import InputError
from pyref.random import RRandom, Seed, as_stream

Split = tuple[Ints, Ints]


class _Splitter(ABC):
    def __init__(self, rng: Seed) -> None:
        self._start = deepcopy(as_stream(rng))

    @abstractmethod
    def _splits(self, y: Any, groups: Any, rng: RRandom) -> Iterator[Split]: ...

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[Split]:
        return self._splits(y, groups, deepcopy(self._start))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Needs the data, since caret can make fewer folds than were asked for."""
        return sum(1 for _ in self.split(X, y, groups))


class CaretSplitter(_Splitter):
    """The resamples that `train` makes under `control` from the same seed or stream."""

    def __init__(self, control: TrainControl, *, rng: Seed = None) -> None:
        if control.method in ("none", "oob"):
            raise InputError(f"The resampling method {control.method!r} makes no splits.")
        super().__init__(rng)
        self.control = control

    def _splits(self, y: Any, groups: Any, rng: RRandom) -> Iterator[Split]:
        if y is None:
            raise InputError("caret stratifies by the target, so pass y.")
        resamples = draw_resamples(self.control, y, rng)
        return ((resample.training, resample.held_out) for resample in resamples)


class GroupSplitter(_Splitter):
    """The folds of `groupKFold`."""

    def __init__(self, k: int | None = None, *, rng: Seed = None) -> None:
        super().__init__(rng)
        self.k = k

    def _splits(self, y: Any, groups: Any, rng: RRandom) -> Iterator[Split]:
        if groups is None:
            raise InputError("GroupSplitter needs groups.")
        folds = group_k_fold(groups, self.k, rng=rng)
        return ((rows, all_but(rows, len(groups))) for rows in folds.values())
