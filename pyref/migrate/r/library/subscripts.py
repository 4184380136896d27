"""Reading with `[`, `[[` and `$`."""

import ast

from pyref.migrate.r import kinds, registry
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import FLAT, constants, data, helper, shifted
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator, described
from pyref.migrate.r.trees import assigned, call_of, called, given, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal
from pyref.syntax.r.nodes import Name, Node

ALL = Value(expression("r.ALL"), Kind(Form.VECTOR))


class Subscript:
    """One subscript, with its minus sign set apart."""

    def __init__(self, t: Translator, node: Node | None) -> None:
        self.is_all = node is None
        self.is_negated = called(node) == "-" and len(operands(node)) == 1
        inner = operands(node)[0] if self.is_negated else node
        self._held = data(t.held(inner)) if inner else ALL
        self.value = self._held.one_based()
        if self.is_negated:
            self.value = t.call("-", self.value)
        self.kind = kind = self.value.kind
        self.is_mask = kind.form is Form.VECTOR and kind.element is Element.LOGICAL
        self.is_mask &= kind.is_complete and kind.length is None
        self.is_one = kind.form is Form.SCALAR and (
            kind.element is Element.TEXT or kind.is_positive
        )
        self.is_one &= kind.element is Element.TEXT or kind.is_whole

    @property
    def positions(self) -> ast.expr | None:
        """Zero-based, where they are known to be whole and positive."""
        code, kind = self._held.code, self._held.kind
        if kind.form not in (Form.SCALAR, Form.VECTOR):
            return None
        if kind.is_zero_based:
            return code
        if not (kind.is_whole and kind.is_positive):
            return None
        if isinstance(kind.constant, tuple) and not isinstance(code, ast.Name):
            first, count = kind.constant[0], len(kind.constant)
            if count > 2 and kind.constant == tuple(range(first, first + count)):
                return expression("np.arange(a, b)", a=first - 1, b=first - 1 + count)
            return ast.List([literal(each - 1) for each in kind.constant])
        return shifted(code, -1)

    @property
    def is_many(self) -> bool:
        """Helpers give a vector for it, whatever its length."""
        return self.kind.form in (Form.VECTOR, Form.NAMED, Form.FACTOR, Form.MATRIX)

    def chosen(self, names: list[str]) -> list[str] | None:
        """The columns that it picks, if that is known."""
        if self.is_all:
            return names
        keys = constants(self.kind)
        if keys is None:
            return None
        if all(isinstance(key, str) for key in keys):
            if missing := [key for key in keys if key not in names]:
                raise UntranslatableError(f"the table has no column `{missing[0]}`")
            return list(map(str, keys))
        places = [key for key in keys if type(key) is int]
        if len(places) == len(keys) and all(place < 0 for place in places):
            return [name for place, name in enumerate(names, 1) if -place not in places]
        if len(places) == len(keys) and all(0 < place <= len(names) for place in places):
            return [names[place - 1] for place in places]
        return None


def _parts(t: Translator, call: Arguments) -> list[Subscript]:
    if any(name for name, _ in call.dots) or len(call.dots) > 2:
        raise UntranslatableError("these subscripts have no translation")
    return [Subscript(t, node) for _, node in call.dots]


def _with_gaps(kind: Kind, form: Form) -> Kind:
    """What a subscript that may be NA or out of range gives."""
    return Kind(form, kind.element)


@function("[", "x, ..., drop")
def subscripted(t: Translator, call: Arguments) -> Value:
    x = call.value("x")
    parts = _parts(t, call)
    drop = call.constant("drop", x.kind.name != "tibble")
    if x.kind.name in registry.FIELDS and len(parts) == 1 and x.kind.form is not Form.TABLE:
        if not isinstance(name := parts[0].kind.constant, str):
            raise UntranslatableError(f"a part of {described(x.kind)} must have a fixed name")
        part = _member(t, x, name, is_exact=True)
        kind = Kind(Form.LIST, columns={name: part.kind})
        return Value(ast.Dict([literal(name)], [part.code]), kind)
    if data(x).kind.form is Form.TABLE:
        if len(parts) == 2:
            return _of_table(t, x, *parts, drop=drop)
        if parts[0].kind.form not in (Form.MATRIX, Form.UNKNOWN):
            return _columns(t, x, parts[0], drop=False)
    if len(parts) == 1 and x.kind.form is Form.VECTOR and (plain := _of_vector(x, parts[0])):
        return plain
    options = {} if drop else {"drop": False}
    code = helper("index", x.code, *(each.value.code for each in parts), **options)
    return Value(code, _general_kind(x.kind, parts, drop=drop))


def _general_kind(kind: Kind, parts: list[Subscript], *, drop: bool) -> Kind:
    if len(parts) == 2:
        is_kept = not drop or (
            any(each.is_all for each in parts)
            and all(each.is_all or len(constants(each.kind) or ()) > 1 for each in parts)
        )
        return _with_gaps(kind, kind.form if is_kept else Form.UNKNOWN)
    if kind.form is Form.LIST:
        return Kind(Form.LIST)
    if kind.form in (Form.NAMED, Form.FACTOR):
        return _with_gaps(kind, kind.form)
    if kind.form in (*FLAT, Form.MATRIX) and (parts[0].is_many or parts[0].is_one):
        return _with_gaps(kind, Form.VECTOR if parts[0].is_many else Form.SCALAR)
    return _with_gaps(kind, Form.UNKNOWN)


def _of_vector(x: Value, at: Subscript) -> Value | None:
    kind = x.kind.shaped(Form.VECTOR)
    if at.is_mask and x.kind.length is None:
        return Value(expression("x[at]", x=x.code, at=at.value.code), kind)
    if (positions := at.positions) is None:
        return None
    if at.is_negated:
        return Value(helper("without", x.code, positions), kind)
    places = [each for each in constants(at.kind) or () if isinstance(each, int)]
    if places and max(places) > (x.kind.length or 0) and (at.is_many or x.kind.length):
        return None  # R gives NA past the end
    kind = kind if at.is_many else kind.but(form=Form.SCALAR)
    return Value(expression("x[at]", x=x.code, at=positions), kind)


def rows_of(x: Value, code: ast.expr) -> Value:
    """Some rows of the table `x`. A tibble numbers them afresh."""
    if x.kind.name == "tibble":
        code = expression("x.reset_index(drop=True)", x=code)
    return Value(code, _each_column(x.kind, has_gaps=False))


def _each_column(kind: Kind, *, has_gaps: bool) -> Kind:
    columns = kind.columns and {
        name: _with_gaps(each, each.form) if has_gaps else each.shaped(each.form)
        for name, each in kind.columns.items()
    }
    return kind.but(columns=columns, length=None)


def _of_table(t: Translator, x: Value, rows: Subscript, columns: Subscript, *, drop: bool) -> Value:
    if not rows.is_all:
        positions = rows.positions
        if rows.is_mask:
            x = rows_of(x, expression("x[at]", x=x.code, at=rows.value.code))
        elif positions and rows.is_negated:
            x = rows_of(x, helper("without", x.code, positions))
        elif positions:
            positions = positions if rows.is_many else ast.List([positions])
            x = rows_of(x, expression("x.iloc[at]", x=x.code, at=positions))
        else:
            x = rows_of(x, helper("index", x.code, rows.value.code, ALL.code, drop=False))
            x = Value(x.code, _each_column(x.kind, has_gaps=True))
    value = _columns(t, x, columns, drop=drop)
    if rows.is_one and value.kind.form is Form.VECTOR:
        return Value(expression("x[0]", x=value.code), value.kind.shaped(Form.SCALAR))
    return value


def _columns(t: Translator, x: Value, at: Subscript, *, drop: bool) -> Value:
    known = x.kind.columns
    names = at.chosen(list(known)) if known is not None else None
    if names is None and at.kind.element is Element.TEXT and (keys := constants(at.kind)):
        names = list(map(str, keys))
    if names is not None and drop and len(names) == 1:
        return t.column(x, names[0])
    if at.is_all:
        return x
    if names is not None and len(set(names)) == len(names):
        kind = x.kind.but(columns=known and {name: known[name] for name in names})
        if at.is_negated and known:
            gone = ast.List([literal(name) for name in known if name not in names])
            return Value(expression("x.drop(columns=gone)", x=x.code, gone=gone), kind)
        return Value(
            expression("x[names]", x=x.code, names=ast.List(list(map(literal, names)))), kind
        )
    if drop and at.is_one:
        return Value(helper("item", x.code, at.value.code), _any_column(x.kind))
    kind = x.kind.but(columns=None)
    code = helper("index", x.code, ALL.code, at.value.code, drop=False)
    if (positions := at.positions) and at.is_negated:
        code = helper("without", x.code, columns=positions)
    elif positions and at.is_many:
        code = expression("x.iloc[:, at]", x=x.code, at=positions)
    if drop and (at.is_negated or len(constants(at.kind) or ()) < 2):
        if not (at.is_many or at.is_negated):
            return Value(helper("index", x.code, ALL.code, at.value.code))
        code = helper("several_columns", code)
    return Value(code, kind)


def _any_column(kind: Kind) -> Kind:
    columns = [each.shaped(each.form) for each in (kind.columns or {}).values()]
    found = columns[0] if columns else kinds.UNKNOWN
    for each in columns:
        found = found.joined(each)
    return found


def member_kind(kind: Kind) -> Kind:
    """Of what `[[` or a loop takes from it."""
    if kind.form in (Form.TABLE, Form.LIST):
        return kind.item or _any_column(kind)
    return kind.shaped(Form.SCALAR) if kind.form in (*FLAT, Form.MATRIX) else kinds.UNKNOWN


def _member(t: Translator, x: Value, name: str, *, is_exact: bool) -> Value:
    if handler := registry.FIELDS.get(x.kind.name):
        return handler(t, x, name)
    known = data(x).kind.columns
    if known is None or x.kind.form not in (Form.TABLE, Form.LIST):
        is_exact |= x.kind.name == "tibble"
        code = helper("item" if is_exact else "field", x.code, name)
        return Value(
            code, x.kind.item or (member_kind(x.kind) if x.kind.form in FLAT else kinds.UNKNOWN)
        )
    fitting = [each for each in known if each.startswith(name)]
    if name not in known and len(fitting) == 1 and not (is_exact or x.kind.name == "tibble"):
        name = fitting[0]
    if name not in known:
        raise UntranslatableError(f"{described(x.kind)} here has no `{name}`, so R gives NULL")
    if x.kind.form is Form.TABLE:
        return t.column(x, name)
    if isinstance(x.code, ast.Dict) and len(x.code.values) == 1:
        return Value(x.code.values[0], known[name])
    return Value(expression("x[name]", x=x.code, name=name), known[name])


@function("$", "x, name")
def dollar(t: Translator, call: Arguments) -> Value:
    return _member(t, call.value("x"), word(call.node("name")) or "", is_exact=False)


@function("[[", "x, ...")
def item(t: Translator, call: Arguments) -> Value:
    x, parts = call.value("x"), _parts(t, call)
    if len(parts) != 1:
        return Value(helper("item", data(x).code, *(each.value.code for each in parts)))
    (at,), known = parts, list(x.kind.columns or ())
    key = at.kind.constant
    if type(key) is int and 0 < key <= len(known):
        key = known[key - 1]
    if isinstance(key, str):
        return _member(t, x, key, is_exact=True)
    return Value(helper("item", data(x).code, at.value.code), member_kind(x.kind))


@function("subset", "x, subset, select, drop")
def subset(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    if x.kind.form in (Form.VECTOR, Form.NAMED):
        return t.call("[", x, t.mask(call.node("subset")))
    if x.kind.form is not Form.TABLE:
        raise UntranslatableError(f"subset() of {described(x.kind)} has no translation")
    if "subset" in call:
        with t.columns_of(x := t.named(x, "table")):
            mask = t.mask(call.node("subset"))
        x = rows_of(x, expression("x[mask]", x=x.code, mask=mask.code))
    if "select" not in call:
        return x
    return _selected(t, x, call.node("select"))


def _selected(t: Translator, x: Value, node: Node) -> Value:
    """In `select`, a column's name stands for its position."""
    known = list(x.kind.columns or ())
    inner = operands(node)[0] if called(node) == "-" and len(operands(node)) == 1 else node
    if not known:
        parts = operands(inner) if called(inner) == "c" else [inner]
        names = [word(each) for each in parts]
        if not all(name and t.kind_of(name) is None for name in names):
            raise UntranslatableError("`select` needs plain names, as the columns are not known")
        template = "x[names]" if inner is node else "x.drop(columns=names)"
        return Value(
            expression(template, x=x.code, names=ast.List(list(map(literal, names)))), x.kind
        )

    def placed(each: Node) -> Node:
        if isinstance(each, Name) and each.text in known:
            return given(kinds.constant(known.index(each.text) + 1))
        if called(each) in ("c", ":", "-", "("):
            return call_of(called(each) or "", *map(placed, operands(each)))
        return each

    return _columns(t, x, Subscript(t, placed(node)), drop=False)


@function("with", "data, expr")
def within_table(t: Translator, call: Arguments) -> Value:
    if (x := call.value("data")).kind.form is not Form.TABLE or assigned(call.node("expr")):
        raise UntranslatableError("with() is translated for a table and a plain expression")
    with t.columns_of(t.named(x, "table")):
        return call.held("expr")
