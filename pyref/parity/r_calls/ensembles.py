"""caretEnsemble's lists and stacks, and caret's comparison of resamples."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyref import caret
from pyref.caret.comparing import paired_scores
from pyref.core.errors import InputError
from pyref.parity.descriptions import Description, describe
from pyref.parity.r_calls.arguments import keywords, parameters_of, train_control, train_keywords
from pyref.parity.r_calls.fits import Data
from pyref.parity.r_calls.found import Found, Replayer, stream_after, stream_of
from pyref.protocol.scripts import Call


def _caret_list(call: Call, n_jobs: int) -> Found:
    data, rng, shared = Data.of(call), stream_of(call), dict(call.inputs["arguments"])
    given = {"continue_on_fail": shared.pop("continue_on_fail", False), "rng": rng}
    if "trControl" in shared:
        given["control"] = train_control(shared.pop("trControl"))
    members = {
        name: _of_rounding_level(shared | member) for name, member in shared.pop("members").items()
    }
    models = caret.caret_list(*data.for_fit, tune_list=members, n_jobs=n_jobs, **given)
    scale = {"spread": {"": data.spread}}
    return Found(describe(models) | scale | stream_after(call, rng), partial(_use, models, scale))


def _of_rounding_level(arguments: Mapping[str, Any]) -> dict[str, Any]:
    if str(arguments.get("method")).startswith("svm"):
        raise InputError("An ensemble with an svm method has no tight twin to be checked by.")
    return train_keywords(arguments)


def _use(model: Any, scale: Description, call: Call, n_jobs: int) -> Found:
    if call.function == "predict":
        keywords(call.inputs["arguments"], [])
        predicted = np.ravel(model.predict(call.inputs["newdata"]), "F")
        return Found({"prediction": {"": predicted}} | scale)

    arguments, rng = dict(call.inputs["arguments"]), stream_of(call)
    given = {name.lower(): arguments.pop(name) for name in ("new_X", "new_y") if name in arguments}
    if call.function == "caretStack":
        stack = caret.caret_stack(model, **given, **_of_rounding_level(arguments), rng=rng)
    else:
        given |= train_keywords(arguments | {"method": "lm"})
        del given["method"]
        stack = caret.caret_ensemble(model, **given, rng=rng)
    return Found(describe(stack) | scale | stream_after(call, rng), partial(_use, stack, scale))


def _resamples(call: Call, n_jobs: int) -> Found:
    """From R's own scores, since the fits are checked where they are made."""
    tables: dict[str, pd.DataFrame] = call.inputs["scores"]
    found = paired_scores({name: table.set_index("Resample") for name, table in tables.items()})
    return Found(describe(found), partial(_differences, found))


def _differences(found: Any, call: Call, n_jobs: int) -> Found:
    given = keywords(call.inputs["arguments"], parameters_of(found.diff))
    return Found(describe(found.diff(**given)))


CALLS: dict[str, Replayer] = {"caretList": _caret_list, "resamples": _resamples}
