"""caret's `trainControl`."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pyref.caret.selection import SELECTION_RULES
from pyref.caret.spelling import require_keyword
from pyref.caret.summaries import SummaryFunction
from pyref.core.arrays import Floats
from pyref.core.errors import (
    InputError,
    require_choice,
    require_count,
    require_positive,
    unknown_name,
)

SCHEMES = ("boot", "boot632", "cv", "repeatedcv", "LOOCV", "LGOCV", "timeslice", "oob", "none")
_NEAREST_SCHEMES = {
    "optimism_boot": "boot632",
    "boot_all": "boot632",
    "apparent": "none",
    "adaptive_cv": "repeatedcv",
    "adaptive_boot": "boot",
    "adaptive_LGOCV": "LGOCV",
}
_MARGIN = 0.05
_HOW_MUCH = ("none", "final", "all")

RowSets = Mapping[str, ArrayLike] | Sequence[ArrayLike]


class _SpellChecked:
    """A dataclass that answers an unknown keyword with advice."""

    def __new__(cls, *_: Any, **keywords: Any) -> Self:
        for name in keywords:
            require_keyword(name, [field.name for field in fields(cls)])  # type: ignore[arg-type]
        return super().__new__(cls)


@dataclass(frozen=True)
class TrainControl(_SpellChecked):
    """How `train` resamples and chooses.

    Parameters
    ----------
    method : "boot", "boot632", "cv", "repeatedcv", "LOOCV", "LGOCV", "timeslice", "oob" or "none".
    number : the folds or resamples; by default 10 for cross-validation, else 25.
    repeats : the repeats of "repeatedcv".
    p : the training share of "LGOCV".
    initial_window, horizon, fixed_window, skip : for "timeslice", as in `create_time_slices`.
    search : "grid" or "random", for when no grid is given.
    index, index_out : zero-based training and held-out rows, to use in place of drawn ones.
    seeds : for each resample one seed per fitted model, then one seed for the final model.
    save_predictions : keep the held-out predictions of "all" (or True), the "final" tuning or
        "none" (or False).
    return_resamp : keep the per-resample scores of "all", the "final" tuning or "none".
    summary_function : scores a table of `pred`, `obs`, any `weights`, and `rowIndex`, and returns
        named numbers. By default they are those of `post_resample`.
    prediction_bounds : the least and most that `predict` gives. Each is a number, None or False for
        no bound, or True for the target's own extreme, widened by 5% of its range. As in caret,
        resampled scores are of unbounded predictions.
    selection_function : "best", "oneSE" or "tolerance" (within 1.5% of the best).
    pre_proc_options : options for `train`'s preprocessing, as `pre_process` takes them.
    """

    method: str = "boot"
    _: KW_ONLY
    number: int | None = None
    repeats: int = 1
    p: float = 0.75
    initial_window: int | None = None
    horizon: int = 1
    fixed_window: bool = True
    skip: int = 0
    search: str = "grid"
    index: RowSets | None = None
    index_out: RowSets | None = None
    seeds: Sequence[Sequence[int] | int] | None = None
    save_predictions: str | bool = False
    return_resamp: str = "final"
    summary_function: SummaryFunction | None = None
    prediction_bounds: Sequence[float | bool | None] | None = None
    selection_function: str = "best"
    pre_proc_options: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.method not in SCHEMES:
            if nearest := _NEAREST_SCHEMES.get(str(self.method)):
                raise InputError(
                    f"pyref does not have caret's resampling method {self.method!r}. "
                    f"The nearest that it has is {nearest!r}."
                )
            raise unknown_name("resampling method", self.method, SCHEMES)
        require_choice("search", self.search, ("grid", "random"))
        require_choice("save_predictions", self.predictions_kept, _HOW_MUCH)
        require_choice("return_resamp", self.return_resamp, _HOW_MUCH)
        require_choice("selection_function", self.selection_function, SELECTION_RULES)
        require_count("number", self.count, minimum=2 if self.method.endswith("cv") else 1)
        require_positive("p", self.p, maximum=1)
        if require_count("repeats", self.repeats) > 1 and self.method != "repeatedcv":
            raise InputError(f"repeats needs the method 'repeatedcv', not {self.method!r}.")
        if self.method in ("LOOCV", "oob") and self.selection_function == "oneSE":
            raise InputError(f"oneSE needs a standard error, and {self.method} gives none.")
        if self.index is None and self.index_out is not None:
            raise InputError("index_out needs index too.")
        if not (self.summary_function is None or callable(self.summary_function)):
            raise InputError(f"summary_function must be a function, not {self.summary_function!r}.")
        for name in ("index", "summary_function"):
            if self.method == "oob" and getattr(self, name) is not None:
                raise InputError(f"With 'oob' the model scores itself, so {name} has no effect.")
        self._check_slices()
        self.bounds_for(np.array([-np.inf, np.inf]))

    def _check_slices(self) -> None:
        if self.method == "timeslice" and self.initial_window is None and self.index_out is None:
            raise InputError("timeslice needs initial_window, the number of rows to train on.")
        for name in ("initial_window", "horizon", "fixed_window", "skip"):
            if self.method != "timeslice" and getattr(self, name) != getattr(TrainControl, name):
                raise InputError(f"{name} needs the method 'timeslice', not {self.method!r}.")

    def bounds_for(self, target: Floats) -> tuple[float, float]:
        """`prediction_bounds` as two numbers."""
        given = (None, None) if self.prediction_bounds is None else self.prediction_bounds
        if not isinstance(given, Sized) or len(given) != 2:
            raise InputError(f"prediction_bounds needs a lower and an upper bound, not {given!r}.")
        margin = _MARGIN * np.ptp(target)
        low = _bound(given[0], target.min() - margin, -np.inf)
        high = _bound(given[1], target.max() + margin, np.inf)
        if low > high:
            raise InputError(f"prediction_bounds must rise, unlike {low:g} and {high:g}.")
        return low, high

    @property
    def count(self) -> int:
        """`number`, or caret's default for the method."""
        default = 10 if self.method.endswith("cv") else 25
        return default if self.number is None else self.number

    @property
    def predictions_kept(self) -> str:
        if isinstance(self.save_predictions, bool):
            return "all" if self.save_predictions else "none"
        return self.save_predictions


def _bound(given: Any, from_data: float, unbounded: float) -> float:
    if isinstance(given, bool | np.bool_):
        return from_data if given else unbounded
    if not (given is None or isinstance(given, Real)):
        raise InputError(f"A prediction bound must be a number, True or None, not {given!r}.")
    return unbounded if given is None or np.isnan(float(given)) else float(given)
