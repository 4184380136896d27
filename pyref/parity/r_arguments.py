"""R's arguments as pyref's. One that would change a number is never ignored."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from pyref.caret import TrainControl
from pyref.caret.transforms import Options
from pyref.core.errors import InputError
from pyref.protocol.scripts import Foreign

_WITHOUT_EFFECT = {
    *("verbose", "verboseIter", "trace", "do.trace", "allowParallel", "n.cores", "timingSamps"),
    *("keep.data", "keep.forest", "keep.inbag", "keepxy", "returnData", "trim", "classProbs"),
    *("model", "qr", "fit", "cache", "response.name"),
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
}
_IRREGULAR = {"trControl": "control"}


def keywords(arguments: Mapping[str, Any] | list[Any], known: Collection[str]) -> dict[str, Any]:
    """The arguments in snake case, without those that only print or keep things."""
    if not isinstance(arguments, Mapping):
        raise InputError("An argument has no name, so pyref cannot tell what it is.")
    found = {}
    for name, value in arguments.items():
        is_neutral = np.isscalar(value) and value in _NEUTRAL_VALUES.get(name, ())
        if name in _WITHOUT_EFFECT or is_neutral:
            continue
        keyword = name if name in known else _snake_case(name)
        if keyword not in known or isinstance(value, Foreign):
            shown = f" = {value!r}" if np.isscalar(value) or isinstance(value, Foreign) else ""
            raise InputError(f"pyref does not have the argument {name}{shown}.")
        found[keyword] = value
    return found


def _snake_case(name: str) -> str:
    return _IRREGULAR.get(name) or re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", name).lower()


def train_control(arguments: Mapping[str, Any]) -> TrainControl:
    given = keywords(arguments, TrainControl.__dataclass_fields__)
    if given.get("method") != "repeatedcv":  # where R warns and goes on
        given.pop("repeats", None)
    for name in {"index", "index_out"} & given.keys():
        sets = given[name]
        if isinstance(sets, Mapping):
            given[name] = {label: _positions(rows) for label, rows in sets.items()}
        else:
            given[name] = [_positions(rows) for rows in sets]
    if "pre_proc_options" in given:
        given["pre_proc_options"] = keywords(
            given["pre_proc_options"], Options.__dataclass_fields__
        )
    if isinstance(given.get("seeds"), Mapping):
        given["seeds"] = list(given["seeds"].values())
    return TrainControl(**given)


def _positions(rows: Any) -> np.ndarray:
    return np.ravel(rows).astype(int) - 1
