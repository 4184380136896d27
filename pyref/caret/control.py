"""caret's `trainControl`."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from numpy.typing import ArrayLike

from pyref.caret.selection import SELECTION_RULES
from pyref.core.errors import InputError, require_choice, require_count, require_positive

SCHEMES = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "oob", "none")
_HOW_MUCH = ("none", "final", "all")

RowSets = Mapping[str, ArrayLike] | Sequence[ArrayLike]


@dataclass(frozen=True)
class TrainControl:
    """How `train` resamples and chooses.

    Parameters
    ----------
    method : "boot", "cv", "repeatedcv", "LOOCV", "LGOCV" or "none".
    number : the folds or resamples; by default 10 for cross-validation, else 25.
    repeats : the repeats of "repeatedcv".
    p : the training share of "LGOCV".
    search : "grid" or "random", for when no grid is given.
    index, index_out : zero-based training and held-out rows, to use in place of drawn ones.
    seeds : for each resample one seed per fitted model, then one seed for the final model.
    save_predictions : keep the held-out predictions of "all" (or True), the "final" tuning or
        "none" (or False).
    return_resamp : keep the per-resample scores of "all", the "final" tuning or "none".
    selection_function : "best", "oneSE" or "tolerance" (within 1.5% of the best).
    pre_proc_options : options for `train`'s preprocessing, as `pre_process` takes them.
    """

    method: str = "boot"
    _: KW_ONLY
    number: int | None = None
    repeats: int = 1
    p: float = 0.75
    search: str = "grid"
    index: RowSets | None = None
    index_out: RowSets | None = None
    seeds: Sequence[Sequence[int] | int] | None = None
    save_predictions: str | bool = False
    return_resamp: str = "final"
    selection_function: str = "best"
    pre_proc_options: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        require_choice("resampling method", self.method, SCHEMES)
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
