"""What is known of an R value without running the script, and how Python holds it.

No value is ever changed in place, so that two names can share one, as in R.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from pyref.migrate.writing import expression, literal


class Form(StrEnum):
    SCALAR = "scalar"
    """One number, string or truth value, as Python's or NumPy's own."""
    VECTOR = "vector"
    """A flat NumPy array. NA is NaN among numbers; strings, and logicals with NA, are objects."""
    NAMED = "named"
    """A Series, whose index holds the names."""
    FACTOR = "factor"
    """A Categorical."""
    MATRIX = "matrix"
    """An `r.Matrix`, which is a DataFrame. `r.as_matrix` makes one of any array or frame."""
    TABLE = "table"
    """A DataFrame. Its index holds the row names; a numbered row's label is 1 less than in R."""
    LIST = "list"
    """A list, or a dict where the items have names."""
    MODEL = "model"
    """Any other object. `Kind.name` is its class."""
    FORMULA = "formula"
    FUNCTION = "function"
    NULL = "NULL"
    UNKNOWN = "unknown"
    """Any of the above, held as above. The helpers in `pyref.r` tell them apart."""


class Element(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    LOGICAL = "logical"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Kind:
    form: Form = Form.UNKNOWN
    element: Element = Element.UNKNOWN
    name: str = ""
    """The class that methods and fields are found by, such as "train", or "tibble" for a table."""
    columns: Mapping[str, "Kind"] | None = None
    """All of a table's columns, or of a list's named items, in order. None if any is unknown."""
    item: "Kind | None" = None
    """What every item of a list is."""
    constant: Any = None
    """The value itself: a plain one for a scalar, and a tuple for a vector. Never NA."""
    length: int | None = None
    is_complete: bool = False
    """It holds no NA, NaN or infinity."""
    is_whole: bool = False
    """Python holds it as integers."""
    is_positive: bool = False
    is_zero_based: bool = False
    """Python holds positions, each 1 less than in R. Only `Translator.held` gives such a value."""
    detail: Any = None
    """Whatever else its maker wants to know later. It must compare with `==`."""

    def but(self, **changes: Any) -> "Kind":
        return replace(self, **changes)

    def shaped(self, form: Form) -> "Kind":
        """Some of the same elements, in another form."""
        return self.but(form=form, constant=None, length=None, columns=None, name="", detail=None)

    def joined(self, other: "Kind") -> "Kind":
        """What is known of a value that is either."""
        if self == other:
            return self
        if (self.form, self.name) != (other.form, other.name):
            return UNKNOWN

        def shared(name: str, otherwise: Any = None) -> Any:
            return getattr(self, name) if getattr(self, name) == getattr(other, name) else otherwise

        if self.detail != other.detail and self.form is not Form.TABLE:
            return UNKNOWN
        mine, theirs = self.columns, other.columns
        columns = None
        if mine is not None and theirs is not None and list(mine) == list(theirs):
            columns = {name: kind.joined(theirs[name]) for name, kind in mine.items()}
        item = self.item.joined(other.item) if self.item and other.item else None
        if self.length == 0 or other.length == 0:
            item = self.item or other.item
        flags = ("is_complete", "is_whole", "is_positive", "is_zero_based")
        return Kind(
            self.form,
            shared("element", Element.UNKNOWN),
            self.name,
            columns,
            item,
            shared("constant") if self.element is other.element else None,
            shared("length"),
            detail=shared("detail"),
            **{flag: shared(flag, False) for flag in flags},
        )


UNKNOWN = Kind()
NULL = Kind(Form.NULL)
NUMBER = Kind(Form.SCALAR, Element.NUMBER)
COUNT = NUMBER.but(is_complete=True, is_whole=True)
TEXT = Kind(Form.SCALAR, Element.TEXT)
TRUTH = Kind(Form.SCALAR, Element.LOGICAL, is_complete=True)
NUMBERS = Kind(Form.VECTOR, Element.NUMBER)
TEXTS = Kind(Form.VECTOR, Element.TEXT)
MASK = Kind(Form.VECTOR, Element.LOGICAL, is_complete=True)
POSITIONS = NUMBERS.but(is_complete=True, is_whole=True, is_positive=True, is_zero_based=True)
NAMED_NUMBERS = Kind(Form.NAMED, Element.NUMBER)
FACTOR = Kind(Form.FACTOR)
MATRIX = Kind(Form.MATRIX, Element.NUMBER)
TABLE = Kind(Form.TABLE)
LIST = Kind(Form.LIST)


def model(name: str, detail: Any = None) -> Kind:
    return Kind(Form.MODEL, name=name, detail=detail)


def table(columns: Mapping[str, Kind] | None, name: str = "") -> Kind:
    return Kind(Form.TABLE, name=name, columns=columns)


@dataclass(frozen=True)
class Value:
    code: ast.expr
    kind: Kind = UNKNOWN
    is_visible: bool = True
    """R prints it where it stands alone."""
    when_true: ast.expr | None = None
    """Plainer code for a logical value, in which NA counts as false."""

    @property
    def loose(self) -> ast.expr:
        """Plainer code for what takes any sequence and ignores labels: a column as a Series, and
        a vector as a list."""
        match self.code:
            case ast.Call(ast.Attribute(column, "to_numpy"), [], []) if (
                self.kind.form is Form.VECTOR
            ):
                return column
            case ast.Call(ast.Attribute(ast.Name("np"), "array"), [ast.List() as items]):
                return items
        return self.code

    def one_based(self) -> "Value":
        if not self.kind.is_zero_based:
            return self
        return Value(expression("x + 1", x=self.code), self.kind.but(is_zero_based=False))


NOTHING = Value(ast.Constant(None), NULL, is_visible=False)
"""The result of a call that has done all its work through `Translator.emit`."""


def constant(value: float | str | bool) -> Value:
    """A literal that is not NA. A whole number becomes an `int`."""
    if isinstance(value, bool):
        return Value(literal(value), TRUTH.but(constant=value))
    if isinstance(value, str):
        return Value(literal(value), TEXT.but(constant=value, is_complete=True))
    if abs(value) == float("inf"):
        return Value(expression("np.inf" if value > 0 else "-np.inf"), NUMBER)
    is_whole = value == int(value) and abs(value) < 2**31
    value = int(value) if is_whole else float(value)
    kind = NUMBER.but(constant=value, is_complete=True, is_whole=is_whole, is_positive=value > 0)
    return Value(literal(value), kind)
