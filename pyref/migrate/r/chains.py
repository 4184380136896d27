"""What dplyr's verbs share: their table, its groups, and expressions over its columns."""

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import chained, function_of, invoke
from pyref.migrate.r.kinds import Form, Kind, Value
from pyref.migrate.r.translator import Translator, described
from pyref.migrate.r.trees import operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Argument, Node

GROUPED = "grouped_df"
"""Held as pandas' own groups, so that nothing can take it for a plain table."""


class Groups(NamedTuple):
    keys: tuple[str, ...]
    table: Kind


def grouped(table: Value, keys: Sequence[str]) -> Value:
    kind = table.kind.but(name="tibble")
    if not keys:
        return Value(table.code, kind)
    code = chained(table.code, "groupby", list(keys))
    return Value(code, kinds.model(GROUPED, Groups(tuple(keys), kind)))


def ungrouped(value: Value) -> tuple[Value, tuple[str, ...]]:
    """The table, and the columns that it is grouped by."""
    if value.kind.name != GROUPED:
        if value.kind.form is Form.UNKNOWN:
            return Value(invoke("r.plain_table", value.code), kinds.TABLE), ()
        if value.kind.form is not Form.TABLE:
            raise UntranslatableError(f"this needs a table, not {described(value.kind)}")
        return value, ()
    keys, kind = value.kind.detail
    match value.code:
        case ast.Call(ast.Attribute(table, "groupby")):
            return Value(table, kind), keys
    return Value(expression("x.obj", x=value.code), kind), keys


def subject(call: Arguments, parameter: str = ".data") -> tuple[Value, tuple[str, ...]]:
    return ungrouped(call.value(parameter))


def plain_subject(call: Arguments, parameter: str = ".data") -> Value:
    table, keys = subject(call, parameter)
    if keys:
        raise UntranslatableError(f"{call.name}() of a grouped table has no translation")
    return table


def require_dplyrs(t: Translator, call: Arguments) -> None:
    """plyr has functions of the same names, and whichever package came last is heard."""
    order = [n for n in t.state.get("attached", []) if n in ("plyr", "dplyr", "tidyverse")]
    last = next((n for n in order if n != "plyr"), None)
    is_masked = "plyr" in order and (last is None or order.index("plyr") > order.index(last))
    package = [word(each) for each in operands(call.source.function)[:1]]
    if package == ["plyr"] or (is_masked and not package):
        raise UntranslatableError(f"this is plyr's {call.name}(), which differs from dplyr's")


def unnamed(call: Arguments) -> list[Node]:
    for name, _ in call.dots:
        if name:
            raise UntranslatableError(f"{call.name}() with `{name}` has no translation")
    return [node for _, node in call.dots if node]


def settings(call: Arguments) -> list[tuple[str | None, Node]]:
    """The dots, among which no option of dplyr's may hide."""
    found: list[Argument] = call.dots
    for name, _ in found:
        if name in (".by", ".keep", ".before", ".after", ".add", ".drop", ".preserve"):
            raise UntranslatableError(f"{call.name}() with `{name}` has no translation")
    return [(name, node) for name, node in found if node]


def other_rows(kind: Kind) -> Kind:
    """The same columns, with other rows."""
    columns = kind.columns and {
        name: each.but(constant=None, length=None) for name, each in kind.columns.items()
    }
    return kinds.table(columns, kind.name)


def renumbered(code: ast.expr, kind: Kind) -> Value:
    if kind.name:  # a tibble or a data.table has no row names
        return Value(chained(code, "reset_index", drop=True), other_rows(kind))
    return Value(chained(code, "pipe", expression("r.renumbered")), other_rows(kind))


def over(t: Translator, table: Kind, build: Callable[[Value], Value]) -> Value:
    """A lambda of a table. Its kind is that of what it gives."""
    depth = t.state["lambdas"] = t.state.get("lambdas", 0) + 1
    name = t.names.own("d" if depth == 1 else f"d{depth}")
    try:
        with t.inline():
            body = build(Value(ast.Name(name), table))
    finally:
        t.state["lambdas"] = depth - 1
    return Value(function_of([name], body.code), body.kind)


def masked(t: Translator, table: Kind, build: Callable[[], Value]) -> Value:
    """As `over`, with the table's columns in scope."""

    def within(rows: Value) -> Value:
        outer, t.state["rows"] = t.state.get("rows"), rows
        try:
            with t.columns_of(rows):
                return build()
        finally:
            t.state["rows"] = outer

    return over(t, table, within)


def each_group(
    t: Translator,
    table: Value,
    keys: Sequence[str],
    step: Callable[[Value], Value],
    *,
    in_place: bool = False,
) -> Value:
    if not keys:
        return step(table)
    function = over(t, other_rows(table.kind), step)
    options = {"in_place": True} if in_place else {}
    groups = grouped(table, keys).code
    code = chained(groups, "pipe", expression("r.by_group"), function.code, **options)
    return grouped(Value(code, other_rows(function.kind)), keys)


def as_column(value: Value) -> Value:
    kind = value.kind
    if kind.form is Form.FACTOR or (kind.form is Form.VECTOR and kind.length != 1):
        return Value(value.code, kind.but(constant=None, length=None))
    if kind.form is Form.SCALAR:
        return Value(value.code, kind.shaped(Form.VECTOR))
    if kind.form not in (Form.VECTOR, Form.NAMED, Form.MATRIX, Form.UNKNOWN):
        raise UntranslatableError(f"a column that is {described(kind)} has no translation")
    held = kind if kind.form is Form.UNKNOWN else kind.shaped(Form.VECTOR)
    return Value(invoke("r.as_column", value.code), held)
