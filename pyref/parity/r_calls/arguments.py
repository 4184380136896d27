"""R's arguments as pyref's. One that would change a number is never ignored."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from pyref.caret import TrainControl, train
from pyref.caret.methods import find_method
from pyref.caret.preprocessing import Options
from pyref.caret.spelling import python_spelling
from pyref.core.errors import InputError
from pyref.protocol.scripts import Foreign

_WITHOUT_EFFECT = {
    *("verbose", "verboseIter", "trace", "do.trace", "allowParallel", "n.cores", "timingSamps"),
    *("keep.data", "keep.forest", "keep.inbag", "keepxy", "returnData", "trim", "classProbs"),
    *("model", "qr", "fit", "cache", "response.name", "verbosity", "keepX", "coob", "ICAcomp"),
}
_NEUTRAL_VALUES: dict[str, tuple[Any, ...]] = {
    "type": ("raw", "response", "link", "eps-svr"),
    "cv.folds": (0,),
    "train.fraction": (1,),
    "cross": (0,),
    "nfold": (0,),
    "proximity": (False,),
    "localImp": (False,),
    "se.fit": (False,),
    "interval": ("none",),
    "singular.ok": (True,),
    "se": (False,),
}
# With any other method, R ignores these.
_FOR_ONE_SCHEME = {
    "repeatedcv": ("repeats",),
    "timeslice": ("initial_window", "horizon", "fixed_window", "skip"),
}
OPTIONS = [field.name for field in fields(Options)]


def parameters_of(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def named(arguments: Mapping[str, Any] | list[Any]) -> dict[str, Any]:
    if not isinstance(arguments, Mapping):
        raise InputError("An argument has no name, so pyref cannot tell what it is.")
    return dict(arguments)


def keywords(arguments: Mapping[str, Any] | list[Any], known: Collection[str]) -> dict[str, Any]:
    """The arguments in snake case, without those that only print or keep things."""
    found = {}
    for name, value in named(arguments).items():
        is_neutral = np.isscalar(value) and value in _NEUTRAL_VALUES.get(name, ())
        if name in _WITHOUT_EFFECT or is_neutral:
            continue
        keyword = name if name in known else python_spelling(name)
        if keyword not in known or isinstance(value, Foreign):
            shown = f" = {value!r}" if np.isscalar(value) or isinstance(value, Foreign) else ""
            raise InputError(f"pyref does not have the argument {name}{shown}.")
        found[keyword] = value
    return found


def train_keywords(arguments: Mapping[str, Any]) -> dict[str, Any]:
    method = find_method(arguments.get("method", "rf"))
    if "control" in arguments:  # the model's own, which pyref's `control` is not
        raise InputError("pyref does not have this method's argument control.")
    given = keywords(arguments, [*parameters_of(train), *method.free_arguments()])
    return given | ({"control": train_control(given["control"])} if "control" in given else {})


def train_control(arguments: Mapping[str, Any]) -> TrainControl:
    given = keywords(arguments, TrainControl.__dataclass_fields__)
    for method, names in _FOR_ONE_SCHEME.items():
        if given.get("method") != method:
            given = {name: value for name, value in given.items() if name not in names}
    for name in {"index", "index_out"} & given.keys():
        sets = given[name]
        if isinstance(sets, Mapping):
            given[name] = {label: _positions(rows) for label, rows in sets.items()}
        else:
            given[name] = [_positions(rows) for rows in sets]
    if "pre_proc_options" in given:
        given["pre_proc_options"] = keywords(given["pre_proc_options"], OPTIONS)
    if isinstance(given.get("seeds"), Mapping):
        given["seeds"] = list(given["seeds"].values())
    return TrainControl(**given)


def _positions(rows: Any) -> np.ndarray:
    return np.ravel(rows).astype(int) - 1
