"""From JSON and the bytes of arrays to a model. Nothing here trusts the file."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.store.checks import require, require_indices
from pyref.store.container import damaged
from pyref.store.kinds import BY_NAME

MOST_NESTING = 200
LONGEST_LABEL = 64
"""A label is stored once for all its rows, so its length bounds how far a column can expand."""
ARRAY_TYPES = {
    "bool",
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *("float32", "float64"),
}

# What Python and NumPy raise when a part has the wrong type or size.
MISFITS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class _LocatedError(InputError):
    """A refusal that says where already."""


class Reader:
    """Each array takes the next bytes, so no byte is used twice."""

    def __init__(self, arrays: bytes | memoryview) -> None:
        self._arrays, self._position = arrays, 0

    def whole(self, node: Any) -> Any:
        try:
            with np.errstate(all="ignore"):
                value = self._value(node, 0)
            require(self._position == len(self._arrays), "some bytes belong to no array")
        except _LocatedError:
            raise
        except MISFITS as error:
            raise damaged(error) from error
        return value

    def _value(self, node: Any, depth: int) -> Any:
        if depth > MOST_NESTING:
            raise _LocatedError(f"It nests more than {MOST_NESTING} deep, which is the limit.")

        def each(nodes: list[Any]) -> list[Any]:
            return [self._value(item, depth + 1) for item in nodes]

        match node:
            case None | bool() | int() | float() | str():
                return node
            case list():
                return each(node)
            case {"kind": str(name)}:
                return self._object(name, node, depth + 1)
            case {"array": _}:
                return self._array(node)
            case {"float": "nan" | "inf" | "-inf" as text}:
                return float(text)
            case {"text": array}:
                return self._array(array).tobytes().decode()
            case {"tuple": list(items)}:
                return tuple(each(items))
            case {"keys": list(keys), "values": list(items)}:
                return dict(zip(each(keys), each(items), strict=True))
            case {"objects": list(items), "shape": list(shape)}:
                return np.fromiter(each(items), object, len(items)).reshape(self._shape(shape))
            case {"labels": list(labels), "codes": array}:
                return self._labelled(labels, self._array(array))
            case {"positions": int(count)}:
                return pd.RangeIndex(*self._shape([count]))
            case {"index": [_, _] as parts}:
                values, name = each(parts)
                return pd.Index(_vector(values), name=name, tupleize_cols=False)
            case {"series": [_, _, _] as parts}:
                values, index, name = each(parts)
                return pd.Series(_vector(values), index, name=name)
            case {"table": list(columns), "axes": [_, _] as axes}:
                by_position, (index, names) = (
                    dict(enumerate(map(_vector, each(columns)))),
                    each(axes),
                )
                return pd.DataFrame(by_position, index).set_axis(names, axis="columns")
        raise ValueError("a value has no known form")

    def _object(self, name: str, node: dict[str, Any], depth: int) -> Any:
        if name not in BY_NAME:
            raise _LocatedError(
                f"It holds the kind {name[:60]!r}, which this pyref does not know. Upgrade pyref."
            )
        parameters, fields = (
            {key: self._value(item, depth) for key, item in node.get(part, {}).items()}
            for part in ("parameters", "fields")
        )
        try:
            return BY_NAME[name].build(parameters, fields)
        except MISFITS as error:
            raise _LocatedError(str(damaged(f"in its {name}, {error}"))) from error

    def _shape(self, shape: list[Any]) -> list[int]:
        # An axis beside an empty one takes no bytes, but could still make a later step allocate.
        most = len(self._arrays) + 100_000
        require(all(type(n) is int and 0 <= n <= most for n in shape), "a shape is impossible")
        require(len(shape) <= 4, "an array has too many axes")
        return shape

    def _array(self, node: dict[str, Any]) -> np.ndarray:
        require(node["array"] in ARRAY_TYPES, "an array has an unknown type")
        dtype, shape = np.dtype(node["array"]), self._shape(node["shape"])
        start = self._position
        self._position += math.prod(shape) * dtype.itemsize
        require(self._position <= len(self._arrays), "an array runs past the end")
        stored = np.uint8 if dtype.kind == "b" else dtype.newbyteorder("<")
        flat = np.frombuffer(self._arrays[start : self._position], stored).astype(dtype)
        return flat.reshape(shape, order="F" if node["by_column"] else "C")

    @staticmethod
    def _labelled(labels: list[Any], codes: np.ndarray) -> np.ndarray:
        are_short = all(type(label) is str and len(label) <= LONGEST_LABEL for label in labels)
        require(are_short, "a label is not a short text")
        require_indices("a column's labels", codes, len(labels))
        return np.array(labels, object)[codes]


def _vector(values: Any) -> np.ndarray:
    """pandas would repeat a lone value for every row."""
    require(isinstance(values, np.ndarray) and values.ndim == 1, "a column is not an array")
    return values
