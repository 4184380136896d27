"""An R object as it was saved, with checked ways to look inside it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError

NA_INTEGER = -(2**31)
NUMBER_TYPES = ("logical", "integer", "double")
LIST_TYPES = ("NULL", "list", "expression", "pairlist", "language")


@dataclass(slots=True, eq=False, repr=False)
class RObject:
    """`x["a"]` is R's `x[["a"]]` or `x@a` and must exist, while `x.get("a")` may give NULL.

    An object is false if its length is zero, as NULL's is. Positions count from zero.
    """

    type: str
    """As `typeof` gives it."""
    data: Any = ()
    """A flat array of numbers, a list of texts or of objects, or a symbol's name.

    A call is the list of its function and arguments. The content of code and environments is
    not kept.
    """
    attributes: dict[str, "RObject"] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<R {self.kind} of length {len(self)}>"

    def __len__(self) -> int:
        return 1 if self.type == "symbol" else len(self.data)

    def __iter__(self) -> Iterator["RObject"]:
        self._require("a list", *LIST_TYPES)
        return iter(self.data)

    def __contains__(self, name: str) -> bool:
        return self.get(name).type != "NULL"

    def __getitem__(self, key: str | int) -> "RObject":
        if isinstance(key, int):
            self._require("a list", *LIST_TYPES)
            return self.data[key]
        if key not in self:
            raise InputError(f"The saved {self.kind} lacks its part {key!r}.")
        return self.get(key)

    def get(self, name: str) -> "RObject":
        """The element or slot of exactly that name, or NULL."""
        if self.type == "S4":
            slot = self.attr(name)
            # A slot cannot hold NULL, so R puts this symbol there.
            return NULL if slot.type == "symbol" and slot.data == "\x01NULL\x01" else slot
        names = self.names
        if name not in names:
            return NULL
        place = names.index(name)
        if self.type in LIST_TYPES:
            return self.data[place]
        return RObject(self.type, self.data[place : place + 1])

    def items(self) -> list[tuple[str, "RObject"]]:
        return list(zip(self.names or [""] * len(self), self, strict=True))

    def attr(self, name: str) -> "RObject":
        return self.attributes.get(name, NULL)

    @property
    def names(self) -> list[str]:
        return self.attr("names").strings()

    @property
    def classes(self) -> list[str]:
        return self.attr("class").strings()

    @property
    def kind(self) -> str:
        """Its first class, or else its type."""
        return (self.classes or [self.type])[0]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.attr("dim").integers().tolist()) or (len(self),)

    def dimnames(self, axis: int) -> list[str]:
        """A matrix's row names (0) or column names (1), if it has them."""
        return self.attr("dimnames")[axis].strings() if self.attr("dimnames") else []

    def numbers(self) -> Floats:
        """A copy in the object's shape, with NaN for NA."""
        self._require("numbers", "NULL", *NUMBER_TYPES)
        values = np.array(self.data, float)
        if self.type != "double":
            values[values == NA_INTEGER] = np.nan
        # R's NA is a signalling NaN, at which NumPy's arithmetic warns. This bit quiets it.
        values.view(np.int64)[np.isnan(values)] |= 1 << 51
        return self.shaped(values)

    def integers(self) -> Ints:
        """A copy in the object's shape. NA and fractions are refused."""
        self._require("whole numbers", "NULL", *NUMBER_TYPES)
        values = np.asarray(self.data)
        is_whole = self.type != "double" or (
            (np.abs(values) < 2**53).all() and not (values % 1).any()
        )
        if not is_whole or (values == NA_INTEGER).any():
            raise InputError("The file has a gap or a fraction where whole numbers belong.")
        return self.shaped(values.astype(np.int64))

    def shaped(self, values: np.ndarray) -> np.ndarray:
        """One value for each element, arranged as the object is."""
        return values.reshape(self.shape, order="F") if "dim" in self.attributes else values

    def strings(self) -> list[str]:
        """Texts, a factor's labels or a symbol's name, with "NA" for NA."""
        if self.type == "symbol":
            return [self.data]
        if self.type == "integer" and "levels" in self.attributes:
            labels = dict(enumerate(self.attr("levels").strings(), start=1))
            return [labels.get(code, "NA") for code in self.data.tolist()]
        self._require("text", "NULL", "character")
        return ["NA" if text is None else text for text in self.data]

    def item(self, default: Any = None) -> Any:
        """Its one value as a str, bool, int or float, or `default` for NULL and NA."""
        if self.type == "NULL":
            return default
        if len(self) != 1:
            raise InputError(f"The file has {len(self)} values where one belongs.")
        if self.type not in NUMBER_TYPES or "levels" in self.attributes:
            return (
                default if self.type == "character" and self.data[0] is None else self.strings()[0]
            )
        value = self.numbers().item()
        as_python = {"logical": bool, "integer": int, "double": float}[self.type]
        return default if np.isnan(value) else as_python(value)

    def _require(self, wanted: str, *types: str) -> None:
        if self.type not in types:
            raise InputError(f"The file has an R {self.type} in the place of {wanted}.")


NULL = RObject("NULL")
