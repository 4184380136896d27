"""caret's resampling and `train`, for regression. Rows are given by zero-based position."""

from pyref.caret.control import TrainControl
from pyref.caret.importance import var_imp
from pyref.caret.partitions import (
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
    group_k_fold,
)
from pyref.caret.preprocessing import Preprocessor, pre_process
from pyref.caret.result import TrainResult
from pyref.caret.splitters import CaretSplitter, GroupSplitter
from pyref.caret.training import train

__all__ = [
    "CaretSplitter",
    "GroupSplitter",
    "Preprocessor",
    "TrainControl",
    "TrainResult",
    "create_data_partition",
    "create_folds",
    "create_multi_folds",
    "create_resample",
    "group_k_fold",
    "pre_process",
    "train",
    "var_imp",
]
