"""What `train` does with missing values: R's `na.action`."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError, MissingValuesError, PyrefWarning, require_choice
from pyref.core.inputs import Accepts, Encoder, as_weights, is_formula, training_data

_ADVICE = 'In train, na_action="omit" drops them, and pre_process="medianImpute" fills predictors.'


class TrainingRows(NamedTuple):
    encoder: Encoder
    design: Design
    target: Floats
    weights: Floats | None
    omitted: Ints


def settled_action(na_action: str | None, x: Any, takes_missing: bool, imputes: bool) -> str:
    """By default gaps pass to imputation or, without a formula, to a model that takes them."""
    if na_action is None:
        return "pass" if imputes or (takes_missing and not is_formula(x)) else "fail"
    require_choice("na_action", na_action, ("fail", "omit", "pass"))
    return na_action


def read_rows(x: Any, y: Any, weights: Any, na_action: str, can_pass: bool) -> TrainingRows:
    """`can_pass` tells whether a preprocessing step or the model can deal with gaps."""
    omits = na_action == "omit"
    try:
        encoder, design, target = training_data(
            x, y, Accepts(omits or (na_action == "pass" and can_pass), omits)
        )
    except MissingValuesError as error:
        passing = ' This method also takes na_action="pass".' * (can_pass and na_action == "fail")
        raise MissingValuesError(f"{error} {_ADVICE}{passing}") from None
    weights = None if weights is None else as_weights(weights, len(target))
    if not omits:
        return TrainingRows(encoder, design, target, weights, np.empty(0, np.int64))

    kept = design.is_complete & ~np.isnan(target)
    if not kept.any():
        raise InputError("Every row has a missing value, so omitting them leaves none.")
    if not kept.all():
        message = f"Dropped {np.sum(~kept)} of {len(kept)} rows, which have missing values."
        warnings.warn(message, PyrefWarning, stacklevel=3)
    weights = None if weights is None else weights[kept]
    return TrainingRows(encoder, design.take(kept), target[kept], weights, np.flatnonzero(~kept))


def require_filled(design: Design) -> None:
    """For a model that takes no gaps, after preprocessing."""
    has_gaps = np.isnan(design.values).any(axis=0)
    if has_gaps.any():
        raise MissingValuesError(
            f"Column {design.names[np.argmax(has_gaps)]!r} has missing values after "
            "preprocessing, and this method takes none. Imputing fills only numeric columns."
        )
