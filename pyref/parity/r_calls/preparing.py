"""caret's functions that prepare predictors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyref import caret
from pyref.parity.descriptions import describe
from pyref.parity.r_calls.arguments import OPTIONS, keywords, parameters_of
from pyref.parity.r_calls.found import Found, Replayer
from pyref.protocol.scripts import Call


def _called(function: Callable[..., Any], call: Call, *more: str) -> Any:
    return function(**keywords(call.inputs["arguments"], [*parameters_of(function), *more]))


def _pre_process(call: Call, n_jobs: int) -> Found:
    learned = _called(caret.pre_process, call, *OPTIONS)
    own = describe(learned)
    own["preprocessing"]["removed"] = len(learned.removed)
    return Found(own, partial(_transformed, learned))


def _dummy_vars(call: Call, n_jobs: int) -> Found:
    learned = _called(caret.dummy_vars, call)
    return Found({"preprocessing": {"names": learned.names}}, partial(_transformed, learned))


def _transformed(learned: Any, call: Call, n_jobs: int) -> Found:
    keywords(call.inputs["arguments"], [])
    return _table(learned.predict(call.inputs["newdata"]))


def _table(table: pd.DataFrame) -> Found:
    numbers = table.select_dtypes(["number", "bool", "boolean"])
    columns = {
        f"column {place}": values.to_numpy(float, na_value=np.nan)
        for place, (_, values) in enumerate(numbers.items(), start=1)
    }
    return Found({"preprocessing": {"names": list(table.columns), **columns}})


def _screening(function: Callable[..., Any], call: Call, n_jobs: int) -> Found:
    found = _called(function, call)
    if isinstance(found, pd.DataFrame):
        return _table(found)
    return Found({"preprocessing": {"columns": list(found)}})


def _linear_combos(call: Call, n_jobs: int) -> Found:
    combos, remove = _called(caret.find_linear_combos, call)
    return Found({"preprocessing": {"combos": np.concatenate([[], *combos]), "columns": remove}})


CALLS: dict[str, Replayer] = {
    "preProcess": _pre_process,
    "dummyVars": _dummy_vars,
    "nearZeroVar": partial(_screening, caret.near_zero_var),
    "findCorrelation": partial(_screening, caret.find_correlation),
    "findLinearCombos": _linear_combos,
}
