"""Reading and assigning parts of a variable."""

from __future__ import annotations

import ast
import keyword
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pyref.migrate.matlab.calls import EMPTY
from pyref.migrate.matlab.kinds import (
    ABSENT,
    CELL,
    COUNT,
    STRUCT,
    UNKNOWN,
    Kind,
    Shape,
    Value,
    called,
    made,
    shifted,
)
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import literal
from pyref.syntax.matlab import nodes as m

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator

COLON, END, ONE = m.Name(":"), m.Name("end"), m.Number(1)


class Subscript(NamedTuple):
    original: Value
    """One-based, for the runtime."""
    plain: ast.expr
    """Zero-based, for NumPy: a slice, a position or an array of them."""
    is_single: bool = False


def root_of(node: m.Node) -> str:
    while isinstance(node, m.Index | m.Field):
        node = node.base
    return node.text if isinstance(node, m.Name) else ""


def extent(base: Value, axis: int | None) -> Value:
    if base.kind.is_array:
        return made("a.size" if axis is None else "a.shape[i]", COUNT, a=base, i=axis)
    return (
        called("ml.numel", COUNT, base)
        if axis is None
        else called("ml.size", COUNT, base, axis + 1)
    )


def _subscripts(t: Translator, base: Value, nodes: tuple[m.Node, ...]) -> list[Subscript]:
    if len(nodes) not in (1, 2):
        raise UntranslatableError(f"indexing with {len(nodes)} subscripts is not supported")
    found = []
    for axis, node in enumerate(nodes):
        with t.ending_at(extent(base, axis if len(nodes) == 2 else None)):
            found.append(_subscript(t, node))
    return found


def _before_end(node: m.Node) -> int | None:
    match node:
        case m.Operation("-", (m.Name("end"), m.Number(count))) if count.is_integer():
            return int(count)
    return 0 if node == END else None


def _is_position(value: Value) -> bool:
    return value.kind.is_int and (value.kind.least or 0) >= 1


def _subscript(t: Translator, node: m.Node) -> Subscript:
    if node in (COLON, m.Text(":")):
        return Subscript(made("ml.ALL"), ast.Slice())
    if isinstance(node, m.Operation) and node.operator == ":":
        limits = [t.value(each) for each in node.operands]
        original, back = (
            called("ml.colon", Kind("number", "row"), *limits),
            _before_end(node.operands[-1]),
        )
        if len(limits) == 2 and back is not None and _is_position(limits[0]):
            start = None if node.operands[0] == ONE else shifted(limits[0], -1)
            return Subscript(original, ast.Slice(start, literal(-back) if back else None))
        return Subscript(original, called("ml.span", UNKNOWN, *limits).code)
    value = t.value(node)
    if (back := _before_end(node)) is not None:
        return Subscript(value, literal(-1 - back), True)
    if _is_position(value):
        return Subscript(value, shifted(value, -1), True)
    return Subscript(value, called("ml.positions", UNKNOWN, value).code)


def _is_one(subscript: Subscript) -> bool:
    return subscript.original.kind.is_scalar and subscript.original.kind.type == "number"


def read(t: Translator, base: Value, node: m.Index) -> Value:
    kind = base.kind
    if not node.has_braces and kind.type not in (
        None,
        "number",
        "logical",
        "text",
        "cell",
        "table",
    ):
        raise UntranslatableError(f"an array of {kind.type}s is not supported")
    if node.arguments == (COLON,) and kind.is_numeric and not node.has_braces:
        return called("ml.column", Kind(kind.type, "column"), base)
    subscripts = _subscripts(t, base, node.arguments)
    originals = [each.original for each in subscripts]
    if node.has_braces:
        if kind.type != "table" and COLON in node.arguments:
            raise UntranslatableError("a list of cells, such as c{:}, is not supported")
        return called("ml.content", UNKNOWN, base, *originals)._replace(is_fresh=False)
    if not kind.is_numeric:
        return called("ml.take", Kind(kind.type), base, *originals)._replace(is_fresh=False)
    if plain := kind.is_array and _plain(base, subscripts):
        return plain
    is_wide = any(v.kind.is_array for v in originals) or COLON in node.arguments
    shape: Shape = "scalar" if all(map(_is_one, subscripts)) else "matrix" if is_wide else None
    return called("ml.take", Kind(kind.type, shape), base, *originals)


def _plain(base: Value, subscripts: list[Subscript]) -> Value | None:
    """NumPy's own indexing, where it gives the same array and the same errors."""
    kind = base.kind
    if len(subscripts) == 1:
        (only,) = subscripts
        if kind.shape == "matrix" or not (only.is_single or only.original.kind.shape == kind.shape):
            return None
        across = Subscript(
            Value(literal(1), COUNT), literal(0) if only.is_single else ast.Slice(), only.is_single
        )
        subscripts = [across, only] if kind.shape == "row" else [only, across]
    if all(map(_is_one, subscripts)) and all(each.is_single for each in subscripts):
        rows, columns = (each.plain for each in subscripts)
        return made("a[i, j]", Kind(kind.type, "scalar"), a=base, i=rows, j=columns)
    if all(map(_is_one, subscripts)):
        return None
    rows, columns = (ast.List([s.plain]) if s.is_single else s.plain for s in subscripts)
    n_slices = sum(isinstance(each, ast.Slice) for each in (rows, columns))
    shape: Shape = (
        "row" if _is_one(subscripts[0]) else "column" if _is_one(subscripts[1]) else "matrix"
    )
    template = "a[i, j]" if n_slices else "a[np.ix_(i, j)]"
    taken = made(template, Kind(kind.type, shape), a=base, i=rows, j=columns)
    return taken._replace(is_fresh=n_slices < 2)


def _attribute(owner: Value, name: str) -> ast.expr | None:
    is_plain = name.isidentifier() and name.isascii() and not keyword.iskeyword(name)
    return ast.Attribute(owner.code, name) if is_plain and owner.kind.type == "struct" else None


def read_field(owner: Value, name: Value) -> Value:
    if owner.kind.type not in (None, "struct", "table"):
        raise UntranslatableError(
            f"the field {name.kind.constant} of a {owner.kind.type} is not supported"
        )
    if isinstance(known := name.kind.constant, str) and (code := _attribute(owner, known)):
        return Value(code, owner.kind.fields.get(known, UNKNOWN), is_fresh=False)
    if owner.kind.type == "table" and known == "Properties":
        raise UntranslatableError("the Properties of a table are not supported")
    return called("ml.field", UNKNOWN, owner, name)._replace(is_fresh=False)


def assign(t: Translator, target: m.Node, value: Value, *, deletes: bool = False) -> list[ast.stmt]:
    """`target = value`. A change to a part becomes a new value for what holds it."""
    if isinstance(target, m.Name):
        t.scope[target.text] = replace(value.kind, is_certain=True)
        return [ast.Assign([t.name(target.text)], value.code)]
    if not isinstance(target, m.Index | m.Field):
        raise UntranslatableError("this cannot be assigned to")
    t.will_change(root_of(target))
    old = _current(t, target.base)
    if isinstance(target, m.Field):
        return _assign_field(t, target, old, value)
    originals = [each.original for each in _subscripts(t, old, target.arguments)]
    a, b = old.kind, value.kind
    if deletes and not target.has_braces:
        kind = Kind(a.type, "matrix") if a.is_numeric else Kind(a.type)
        return assign(t, target.base, called("ml.delete", kind, old, *originals))
    index = originals[0] if len(originals) == 1 else made("(i, j)", i=originals[0], j=originals[1])
    if strange := {a.type, None if target.has_braces else b.type} - {
        None,
        "absent",
        "number",
        "logical",
        "cell",
    }:
        raise UntranslatableError(
            f"assigning to part of an array of {strange.pop()} is not supported"
        )
    if target.has_braces or "cell" in (a.type, b.type):
        kind = CELL
    elif b.is_numeric and a.type in ("absent", b.type):
        kind = Kind(b.type, "matrix")
    elif a.is_numeric and a.is_certain and b.is_numeric:
        kind = Kind(a.type, "matrix")
    else:
        kind = UNKNOWN
    function = "ml.put_cell" if target.has_braces else "ml.put"
    return assign(t, target.base, called(function, kind, old, index, value))


def _assign_field(t: Translator, target: m.Field, old: Value, value: Value) -> list[ast.stmt]:
    name, kind = t.value(target.name, as_text=True), old.kind
    if kind.type not in (None, "absent", "struct", "table", "number"):
        raise UntranslatableError(f"setting a field of a {kind.type} is not supported")
    if kind.type == "table" or (kind.type is None and kind.is_certain):
        return assign(t, target.base, called("ml.with_field", kind, old, name, value))
    known, new = name.kind.constant, STRUCT if kind.type else UNKNOWN
    if isinstance(known, str) and kind.type and len(kind.fields) < 200:
        new = replace(STRUCT, fields=kind.fields | {known: replace(value.kind, fields={})})
        place = _attribute(Value(t.name(root_of(target)), STRUCT), known)
        if (
            place
            and isinstance(target.base, m.Name)
            and (kind == ABSENT or (kind.type == "struct" and kind.is_certain))
        ):
            start = assign(t, target.base, made("ml.Struct()")) if kind == ABSENT else []
            t.scope[target.base.text] = new
            return [*start, ast.Assign([place], value.code)]
    return assign(t, target.base, called("ml.with_field", new, old, name, value))


def _current(t: Translator, node: m.Node) -> Value:
    """What is about to be changed. It is None when it runs, if there is nothing yet."""
    if isinstance(node, m.Name):
        if (kind := t.variable(node.text)) == ABSENT:
            return Value(literal(None), ABSENT)
        if not kind.is_certain:
            t.needs_start(node.text)
        return Value(t.name(node.text), kind)
    if isinstance(node, m.Field):
        owner, name = _current(t, node.base), t.value(node.name, as_text=True)
        if owner.kind == ABSENT:
            return owner
        if owner.kind.is_certain and name.kind.constant in owner.kind.fields:
            return read_field(owner, name)
        if name.kind.constant == "Properties":
            raise UntranslatableError("the Properties of a table are not supported")
        return called("ml.field_or_none", replace(UNKNOWN, is_certain=False), owner, name)
    if isinstance(node, m.Index) and node.has_braces:
        owner = _current(t, node.base)
        originals = [each.original for each in _subscripts(t, owner, node.arguments)]
        return called("ml.content_or_none", replace(UNKNOWN, is_certain=False), owner, *originals)
    raise UntranslatableError("an array of structs is not supported")


def is_deletion(target: m.Node, value: m.Node) -> bool:
    return isinstance(target, m.Index) and value in (EMPTY, m.Text(""))
