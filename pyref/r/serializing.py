"""Data in R's own file format, version 2, so that R and pyref both read back every bit."""

import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyref import r
from pyref.core.errors import InputError

_LOGICAL, _INTEGER, _DOUBLE, _TEXT, _LIST = 10, 13, 14, 16, 19
_SYMBOL, _NULL, _TAGGED_PAIR, _UTF8_STRING = 1, 254, 0x402, 0x8009
_IS_OBJECT, _HAS_ATTRIBUTES = 0x100, 0x200
_NA_INTEGER, _NA_DOUBLE = -(2**31), 0x7FF00000000007A2
_HEADER = b"X\n" + struct.pack(">3i", 2, 0x040000, 0x020300)


def rds_bytes(value: Any) -> bytes:
    return _HEADER + _item(value)


def rdata_bytes(values: Mapping[str, Any]) -> bytes:
    return b"RDX2\n" + _HEADER + _pairs(values)


def _words(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def _string(text: Any) -> bytes:
    if not isinstance(text, str):
        return _words(9, -1)
    return _words(_UTF8_STRING, len(text.encode())) + text.encode()


def _pairs(values: Mapping[str, Any]) -> bytes:
    pairs = (_words(_TAGGED_PAIR, _SYMBOL) + _string(name) + _item(values[name]) for name in values)
    return b"".join(pairs) + _words(_NULL)


def _labels(index: pd.Index) -> Any:
    return None if index.dtype.kind == "i" else index.to_numpy(object)


def _item(value: Any, attributes: Mapping[str, Any] | None = None) -> bytes:
    given = {name: each for name, each in (attributes or {}).items() if each is not None}
    if value is None:
        return _words(_NULL)
    if isinstance(value, r.Matrix):
        names = [_labels(value.index), _labels(value.columns)]
        has_names = any(each is not None for each in names)
        shape: dict[str, Any] = {
            "dim": np.array(value.shape),
            "dimnames": names if has_names else None,
        }
        return _item(value.to_numpy().ravel(order="F"), shape)
    if isinstance(value, pd.DataFrame):
        rows = value.index.to_numpy() + 1 if _labels(value.index) is None else _labels(value.index)
        shape = {"names": value.columns.to_numpy(object), "class": "data.frame", "row.names": rows}
        return _item([column.array for _, column in value.items()], shape)
    if isinstance(value, pd.Series):
        return _item(value.array, {"names": _labels(value.index)})
    if isinstance(value, Mapping):
        return _item(list(value.values()), {"names": np.array(list(value), object)})
    if isinstance(value, pd.Categorical):
        classes = np.array(["ordered"] * bool(value.ordered) + ["factor"])
        codes = np.where(value.codes < 0, _NA_INTEGER, value.codes.astype(int) + 1)
        return _item(codes, given | {"levels": value.categories.to_numpy(object), "class": classes})
    kind, length, content = (
        (_LIST, len(value), b"".join(map(_item, value)))
        if isinstance(value, list)
        else _vector(np.atleast_1d(value))
    )
    flags = kind | (_HAS_ATTRIBUTES if given else 0) | (_IS_OBJECT if "class" in given else 0)
    return _words(flags, length) + content + (_pairs(given) if given else b"")


def _vector(values: np.ndarray) -> tuple[int, int, bytes]:
    holds = pd.api.types.infer_dtype(values) if values.ndim == 1 else "array"
    if holds in ("string", "empty"):
        return _TEXT, len(values), b"".join(map(_string, values))
    if holds == "boolean":
        truths = [_NA_INTEGER if pd.isna(truth) else int(truth) for truth in values]
        return _LOGICAL, len(values), _words(*truths)
    if holds == "integer" and np.array_equal(values, values.astype(">i4")):
        return _INTEGER, len(values), values.astype(">i4").tobytes()
    if holds not in ("integer", "floating"):
        raise InputError("Only tables, matrices, vectors and lists can be saved in R's format.")
    doubles = values.astype(">f8")
    doubles.view(">u8")[np.isnan(doubles)] = _NA_DOUBLE
    return _DOUBLE, len(values), doubles.tobytes()
