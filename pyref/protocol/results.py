"""What an engine returns: flat arrays, each under the step and quantity that it belongs to."""

import hashlib
import platform
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Key(NamedTuple):
    step: str
    quantity: str
    part: str = ""

    def __str__(self) -> str:
        return " / ".join(filter(None, self))


@dataclass(frozen=True)
class Digest:
    """Stands in for values that need only be identical, and are too many or not ours to store."""

    sha256: str
    size: int

    @classmethod
    def of(cls, values: "NDArray[Any] | Digest") -> "Digest":
        if isinstance(values, Digest):
            return values
        if values.dtype.kind == "U":
            content = "\0".join(values).encode()
        else:  # one spelling for NaN, and for zero
            content = np.where(np.isnan(values), np.nan, values + 0.0).astype("<f8").tobytes()
        return cls(hashlib.sha256(content).hexdigest(), values.size)


@dataclass
class Results:
    engine: str
    versions: dict[str, str]
    study_digest: str
    platform: str = f"{platform.system()} {platform.machine()}"
    records: dict[Key, NDArray[Any] | Digest] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What a report should say of the run, such as that a method had to be mended."""
    axes: dict[Key, dict[str, Sequence[Any]]] = field(default_factory=dict)
    """For messages: the labels along each axis of a record, the slowest axis first."""
    aside: dict[Key, NDArray[Any]] = field(default_factory=dict)
    """What only a diagnosis uses. It is neither compared nor stored."""

    def add(self, key: Key, values: Any) -> None:
        array = np.ravel(values)
        self.records[key] = array.astype(str if array.dtype.kind in "OU" else float)

    def values(self, step: str, quantity: str, part: str = "") -> NDArray[Any]:
        key = Key(step, quantity, part)
        values = self.records[key]
        if isinstance(values, Digest):
            raise KeyError(f"{key} is held only as a digest")
        return values

    def number(self, step: str, quantity: str, part: str = "") -> float:
        return float(self.values(step, quantity, part).item())
