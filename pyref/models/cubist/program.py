"""The two entry points of Quinlan's program.

The cubist package's own estimator cannot give R's models: it orders levels by their hashes, and
has no ordered factors. So this calls the compiled module beneath it.
"""

import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_extra

# The program estimates the reach of its neighbours with a generator that runs on from fit to fit.
# Reading a model that claims to be sampled restarts it and skips `init` + 1000 draws.
_REWINDING_MODEL = (
    'prec="0" globalmean="0" extrap="0" insts="0" ceiling="0" floor="0"\n'
    'att="y" mean="0" sd="1" min="0" max="0"\nsample="0.5" init="-1000"\nentries="1"\nrules="0"\n'
)
_GENERATOR = threading.Lock()


def build(
    names: str, data: str, *, committees: int, rules: int, unbiased: bool, extrapolation: float
) -> tuple[str, str]:
    """The model file and the printed output, as from the first fit of an R session."""
    with _GENERATOR:
        with suppress(InputError):  # it finds no cases, and so draws no more
            predict("y.\ny: continuous.\n", "", _REWINDING_MODEL, "", n_cases=1)
        model, output = _program()._cubist(
            namesv_=names.encode(),
            datav_=data.encode(),
            unbiased_=unbiased,
            compositev_=b"yes",
            neighbors_=1,
            committees_=committees,
            sample_=0.0,
            seed_=0,
            rules_=rules,
            extrapolation_=extrapolation,
            cv_=0,
            modelv_=b"",
            outputv_=b"",
        )
    return model.decode(), _checked(output)


def predict(names: str, data: str, model: str, cases: str, n_cases: int) -> Floats:
    texts = (text.encode() for text in (cases, names, data, model))
    predicted, output = _program()._predictions(*texts, np.zeros(n_cases), b"")
    _checked(output)
    return predicted


def _checked(output: bytes) -> str:
    text = output.decode()
    if "***" in text:
        raise InputError(f"Cubist stopped: {text.partition('***')[2].strip().splitlines()[0]}")
    return text


def _program() -> Any:
    require_extra("cubist", "cubist")
    return import_module("_cubist")
