"""From a model to JSON and the bytes of its arrays. `reading` is the way back."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.store.kind import Kind, LeftOut
from pyref.store.kinds import BY_CLASS
from pyref.store.reading import ARRAY_TYPES, LONGEST_LABEL, MOST_NESTING

_LONGEST_INLINE_TEXT = 1000


class _UnstorableError(InputError):
    """A value of a class that is not on the list."""


class Writer:
    def __init__(self) -> None:
        self.arrays = bytearray()
        self.holds_rows = False

    def node(self, value: Any, place: str, depth: int = 0) -> Any:
        """`place` says where the value lies, for a refusal."""
        if depth > MOST_NESTING:
            raise InputError(f"The model nests more than {MOST_NESTING} deep, which is the limit.")
        if isinstance(value, np.generic) and value.dtype != np.longdouble:
            value = value.item()
        if kind := BY_CLASS.get(type(value)):
            return self._object(kind, value, place, depth + 1)
        match value:
            case float() if not math.isfinite(value):
                return {"float": str(value)}
            case str() if len(value) > _LONGEST_INLINE_TEXT:
                return {"text": self._array(np.frombuffer(value.encode(), np.uint8))}
            case None | bool() | int() | float() | str():
                return value
            case np.ndarray() if value.dtype.name in ARRAY_TYPES:
                return self._array(value)
        return self._collection(value, place, depth + 1)

    def _collection(self, value: Any, place: str, depth: int) -> Any:
        def each(items: Any) -> list[Any]:
            return [self.node(item, f"{place}[{i}]", depth) for i, item in enumerate(items)]

        match value:
            case list() | range():
                return each(value)
            case tuple():
                return {"tuple": each(value)}
            case Mapping():
                keys = each(value)
                items = [self.node(item, f"{place}[{key!r}]", depth) for key, item in value.items()]
                return {"keys": keys, "values": items}
            case np.ndarray() if value.dtype.kind in "OU":
                return {"objects": each(value.ravel().tolist()), "shape": value.shape}
            case pd.RangeIndex() if value.equals(pd.RangeIndex(len(value))) and value.name is None:
                return {"positions": len(value)}
            case pd.Index():
                return {"index": [self._column(value, place, depth), *each([value.name])]}
            case pd.Series():
                column = self._column(value, place, depth)
                return {"series": [column, *each([value.index, value.name])]}
            case pd.DataFrame():
                columns = [self._column(column, place, depth) for _, column in value.items()]
                return {"table": columns, "axes": each([value.index, value.columns])}
        raise _refusal(value, place)

    def _column(self, column: pd.Series | pd.Index, place: str, depth: int) -> Any:
        values = column.to_numpy()
        is_text = values.dtype == object and all(
            type(value) is str and len(value) <= LONGEST_LABEL for value in values
        )
        if not is_text:
            return self.node(values, place, depth)
        codes, labels = pd.factorize(values)
        return {"labels": labels.tolist(), "codes": self._array(codes.astype(np.uint32))}

    def _array(self, array: np.ndarray) -> dict[str, Any]:
        # The order in memory is kept, since it decides how BLAS rounds.
        by_column = array.ndim > 1 and array.strides[0] < array.strides[-1]
        little_endian = array.astype(array.dtype.newbyteorder("<"), copy=False)
        self.arrays += little_endian.tobytes("F" if by_column else "C")
        return {"array": array.dtype.name, "shape": array.shape, "by_column": by_column}

    def _object(self, kind: Kind, value: Any, place: str, depth: int) -> dict[str, Any]:
        def field(name: str, item: Any) -> Any:
            before = len(self.arrays)
            try:
                return self.node(item, f"{place}.{kind.attributes.get(name, name)}", depth)
            except _UnstorableError:
                if name not in kind.spare:
                    raise
                del self.arrays[before:]
                return self.node(LeftOut(_name_of(item)), place, depth)

        parameters, fields = kind.parts_of(value)
        self.holds_rows |= kind.holds_rows and bool(fields)
        node: dict[str, Any] = {"kind": kind.name}
        for key, part in (("parameters", parameters), ("fields", fields)):
            if part:
                node[key] = {name: field(name, item) for name, item in part.items()}
        return node


def _name_of(value: Any) -> str:
    return str(getattr(value, "__name__", type(value).__name__))


def _refusal(value: Any, place: str) -> InputError:
    package = type(value).__module__.partition(".")[0]
    what = "the Python function" if callable(value) else f"{package}'s"
    return _UnstorableError(
        f"Cannot save {what} {_name_of(value)}, at {place}. A model file holds no code, so only "
        "the models of pyref that its manual lists, and plain data, can go in one."
    )
