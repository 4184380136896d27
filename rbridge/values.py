"""Values between Python and R, in the worker process. They cross as vectors, never as text."""

from typing import Any

import numpy as np
import pandas as pd
from rpy2 import rinterface

from pyref.protocol import Key, Results
from pyref.protocol.scripts import Foreign

_BASE = rinterface.baseenv
_MOST_NESTING = 8


def to_r(value: Any) -> Any:
    if isinstance(value, dict):
        return _BASE["names<-"](_list(value.values()), rinterface.StrSexpVector(list(value)))
    if isinstance(value, np.ndarray):
        return rinterface.FloatSexpVector(value.tolist())
    items = value if isinstance(value, list) else [value]
    if all(isinstance(item, str) for item in items):
        return rinterface.StrSexpVector(items)
    if all(isinstance(item, bool) for item in items):
        return rinterface.BoolSexpVector(items)
    if all(isinstance(item, int | float) for item in items):
        return rinterface.FloatSexpVector([float(item) for item in items])
    return _list(items)


def _list(items: Any) -> Any:
    return rinterface.ListSexpVector([to_r(item) for item in items])


def to_array(vector: Any) -> np.ndarray:
    if isinstance(vector, rinterface.StrSexpVector):
        return np.array(list(vector), str)
    numbers = np.array(_BASE["as.double"](vector).memoryview() if len(vector) else [], float)
    numbers[np.isnan(numbers)] = np.nan  # R's NA is a signalling NaN
    return numbers


def from_r(value: Any, depth: int = 0) -> Any:
    """A list as a dictionary or list, a data frame or matrix as a table, one value as a scalar."""
    if isinstance(value, type(rinterface.NULL)):
        return None
    if isinstance(value, rinterface.ListSexpVector) and depth < _MOST_NESTING:
        names = [] if isinstance(value.names, type(rinterface.NULL)) else list(value.names)
        if "data.frame" in value.rclass:
            columns = dict(enumerate(map(_column, value)))
            return pd.DataFrame(columns).set_axis(names, axis="columns")
        items = [from_r(item, depth + 1) for item in value]
        has_keys = all(names) and len(set(names)) == len(items)
        return dict(zip(names, items, strict=True)) if has_keys else items
    if not _is_vector(value):
        return Foreign(value.rclass[0])
    if "matrix" in value.rclass:
        return from_r(_BASE["as.data.frame"](value))
    column = _column(value)
    return np.asarray(column).tolist()[0] if len(column) == 1 else column


def variable_from_r(tagged: Any) -> Any:
    """What `plain_variable` made of one of a script's variables."""
    (kind,), content, labels = tagged
    match kind:
        case "array":
            return np.asarray(_column(content)).reshape(list(labels), order="F")
        case "factor":
            return _column(content)
        case "table":
            columns = dict(enumerate(map(variable_from_r, content)))
            return pd.DataFrame(columns).set_axis(list(labels), axis="columns")
        case "list":
            items = list(map(variable_from_r, content))
            return dict(zip(labels, items, strict=True)) if len(labels) else items
        case "model":
            results = Results("R", {}, "")
            for key, values in content:
                results.add(Key(*key), to_array(values))
            return results
    return Foreign(content[0])


def _is_vector(value: Any) -> bool:
    kinds = rinterface.RTYPES
    return value.typeof in (kinds.LGLSXP, kinds.INTSXP, kinds.REALSXP, kinds.STRSXP)


def _column(vector: Any) -> Any:
    if not _is_vector(vector):
        return [Foreign(vector.rclass[0])] * _BASE["NROW"](vector)[0]
    if isinstance(vector, rinterface.StrSexpVector):
        texts = [None if text is rinterface.NA_Character else text for text in vector]
        return np.array(texts, object)
    numbers = to_array(vector)
    if "factor" in vector.rclass:
        codes, levels = np.nan_to_num(numbers).astype(int) - 1, list(vector.do_slot("levels"))
        return pd.Categorical.from_codes(codes, levels, "ordered" in vector.rclass)
    if isinstance(vector, rinterface.BoolSexpVector):
        return pd.array(numbers, dtype="boolean")
    return numbers
