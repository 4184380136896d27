"""R's arguments as pyref's. One that would change a number is never ignored."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from pyref.caret import TrainControl, train
from pyref.caret.methods import find_method
from pyref.caret.preprocessing import Options
from pyref.core.errors import InputError
from pyref.core.r_arguments import FOR_ONE_SCHEME, is_without_effect, python_spelling
from pyref.protocol.scripts import Foreign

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
        if is_without_effect(name, value if np.isscalar(value) else None):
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
    for method, names in FOR_ONE_SCHEME.items():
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
