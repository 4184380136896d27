"""R's modelling arguments: how pyref spells them, and which change no number."""

import re
from typing import Any

_IRREGULAR = {"trControl": "control", "preProc": "pre_process", "seed": "rng"}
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
FOR_ONE_SCHEME = {
    "repeatedcv": ("repeats",),
    "timeslice": ("initial_window", "horizon", "fixed_window", "skip"),
}


def python_spelling(name: str) -> str:
    return _IRREGULAR.get(name) or re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", name).lower()


def is_without_effect(name: str, value: object = None) -> bool:
    """`value` is the argument's, if it is known to be one number, string or truth value."""
    return name in _WITHOUT_EFFECT or value in _NEUTRAL_VALUES.get(name, ())
