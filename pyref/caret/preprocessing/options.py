"""The arguments of `preProcess` that only some steps read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyref.core.errors import InputError, require_choice, require_count, require_not_negative


@dataclass(frozen=True)
class Options:
    """`pre_process` says what each one does."""

    freq_cut: float = 95 / 5
    unique_cut: float = 10
    cutoff: float = 0.9
    fudge: float = 0.2
    num_unique: int = 3
    range_bounds: Sequence[float] = (0.0, 1.0)
    k: int = 5
    knn_summary: str = "mean"
    thresh: float = 0.95
    pca_comp: int | None = None

    def __post_init__(self) -> None:
        for name in ("freq_cut", "unique_cut", "cutoff", "fudge"):
            require_not_negative(name, getattr(self, name))
        require_not_negative("thresh", self.thresh, 1)
        require_count("num_unique", self.num_unique, minimum=2)
        require_count("k", self.k)
        require_choice("knn_summary", self.knn_summary, ["mean", "median"])
        if self.pca_comp is not None:
            require_count("pca_comp", self.pca_comp)
        bounds = np.asarray(self.range_bounds)
        is_pair = bounds.shape == (2,) and bounds.dtype.kind in "iuf"
        if not (is_pair and np.isfinite(bounds).all() and bounds[0] < bounds[1]):
            raise InputError(
                f"range_bounds must be two numbers, the lower first, not {self.range_bounds!r}."
            )
