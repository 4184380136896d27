"""caret's workflow for regression. Rows and columns are given by zero-based position."""

from pyref.caret.comparing import Resamples, resamples
from pyref.caret.control import TrainControl
from pyref.caret.differences import Differences
from pyref.caret.dummies import DummyVars, dummy_vars
from pyref.caret.filters import filter_var_imp
from pyref.caret.importance import var_imp
from pyref.caret.lists import CaretList, caret_list
from pyref.caret.partitions import (
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
    create_time_slices,
    group_k_fold,
)
from pyref.caret.plotting import plot_importance, plot_tuning
from pyref.caret.preprocessing import Preprocessor, pre_process
from pyref.caret.result import TrainResult
from pyref.caret.screening import find_correlation, find_linear_combos, near_zero_var
from pyref.caret.splitters import CaretSplitter, GroupSplitter
from pyref.caret.stacks import CaretEnsemble, CaretStack, caret_ensemble, caret_stack
from pyref.caret.summaries import post_resample, weighted_summary
from pyref.caret.training import train

__all__ = [
    "CaretEnsemble",
    "CaretList",
    "CaretSplitter",
    "CaretStack",
    "Differences",
    "DummyVars",
    "GroupSplitter",
    "Preprocessor",
    "Resamples",
    "TrainControl",
    "TrainResult",
    "caret_ensemble",
    "caret_list",
    "caret_stack",
    "create_data_partition",
    "create_folds",
    "create_multi_folds",
    "create_resample",
    "create_time_slices",
    "dummy_vars",
    "filter_var_imp",
    "find_correlation",
    "find_linear_combos",
    "group_k_fold",
    "near_zero_var",
    "plot_importance",
    "plot_tuning",
    "post_resample",
    "pre_process",
    "resamples",
    "train",
    "var_imp",
    "weighted_summary",
]
