"""Tibbles and data.tables: data frames without row names, with their own rules for `[`."""

from pyref.migrate import writing
from pyref.migrate.r import chains, kinds, selections
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import chained
from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.r.library.dplyr_columns import chosen, substituted
from pyref.migrate.r.registry import function, method
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of, called, given, operands, walk
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.r.nodes import Argument, Constant, Name, Node

_FALSE = Constant(0, 0, False, "logical")


def _as_class(table: Value, name: str) -> Value:
    return Value(chained(table.code, "reset_index", drop=True), table.kind.but(name=name))


@function("as_tibble as.tibble as.data.table", "x")
def convert(t: Translator, call: Arguments) -> Value:
    x = call.value("x")
    if x.kind.form is Form.MATRIX:
        x = t.call("as.data.frame", x)
    name = "data.table" if call.name == "as.data.table" else "tibble"
    return _as_class(chains.ungrouped(x)[0], name)


@function("tibble data_frame data.table")
def build(t: Translator, call: Arguments) -> Value:
    name = "data.table" if call.name == "data.table" else "tibble"
    columns: dict[str, Node] = {}
    for label, node in call.dots:
        if node is None or (label or "").startswith(".") or label in ("key", "keep.rownames"):
            raise UntranslatableError(f"{call.name}() with `{label}` has no translation")
        is_seen = any(isinstance(each, Name) and each.text in columns for each in walk(node))
        value = t.value(substituted(node, columns) if is_seen and name == "tibble" else node)
        if value.kind.form is Form.TABLE and len(call.dots) == 1 and not label:
            return _as_class(value, name)
        label = label or (node.text if isinstance(node, Name) else None)
        if (
            not label
            or label in columns
            or label in ("stringsAsFactors", "check.names", "row.names")
        ):
            raise UntranslatableError(f"each column of {call.name}() needs a name of its own")
        if value.kind.form not in (Form.SCALAR, Form.VECTOR, Form.NAMED, Form.FACTOR):
            value = chains.as_column(value)
        columns[label] = given(t.named(value, label) if t.has_effects(node) else value)
    arguments = [Argument(*each) for each in (*columns.items(), ("check.names", _FALSE))]
    return _as_class(t.value(call_of("data.frame", *arguments)), name)


@function("glimpse", "x width")
def glimpse(t: Translator, call: Arguments) -> Value:
    call.ignore("width")
    x = t.named(call.value("x"), "table")
    t.emit(writing.statements("x.info()", x=chains.ungrouped(x)[0].code))
    return Value(x.code, x.kind, is_visible=False)


@function("setDT setDF", "x")
def set_class(t: Translator, call: Arguments) -> Value:
    raise UntranslatableError(f"{call.name}() changes a table in place; use as.data.table()")


@method("[", "data.table", "x i j with")
def data_table_part(t: Translator, call: Arguments) -> Value:
    table, uses_columns = call.value("x"), call.constant("with", True)
    if "j" in call and called(call.node("j")) == ":=":
        raise UntranslatableError("`:=` changes a table in place, under every name that it has")
    if "i" in call:
        table = _rows(t, table, call.node("i"))
    if "j" not in call:
        return table
    node = call.node("j")
    if isinstance(node, Name) and node.text.startswith(".."):
        node, uses_columns = Name(0, 0, node.text[2:]), False
    is_dropping = called(node) in ("-", "!") and len(operands(node)) == 1
    inner = operands(node)[0] if is_dropping else node
    is_literal = all(isinstance(each, Constant) for each in operands(inner) or [inner])
    if not uses_columns or (is_literal and called(inner) in (None, "c", ":")):
        choice = call_of("all_of", inner)
        return chosen(
            table,
            [selections.selector(t, table.kind, call_of("-", choice) if is_dropping else choice)],
        )
    if called(node) in (".", "list") and all(
        not n and isinstance(v, Name) for n, v in getattr(node, "arguments", ())
    ):
        return chosen(table, [selections.selector(t, table.kind, each) for each in operands(node)])
    if isinstance(node, Name) and node.text in (table.kind.columns or ()):
        return t.column(table, node.text)
    raise UntranslatableError("computing inside a data.table's brackets has no translation")


def _rows(t: Translator, table: Value, node: Node) -> Value:
    """A lone name is looked up outside the table. NA in a test counts as false."""
    if any(called(each) == "order" for each in walk(node)):
        raise UntranslatableError("data.table has its own order(), which has no translation")
    table = t.named(table, "table")
    with t.columns_of(Value(table.code, kinds.table({})) if isinstance(node, Name) else table):
        rows = t.held(node)
    if rows.kind.element is kinds.Element.LOGICAL:
        if called(node) == "!" and not rows.kind.is_complete and called(operands(node)[0]) is None:
            raise UntranslatableError("`!` on rows of a data.table has no translation")
        rows = t.mask(given(rows))
    elif rows.kind.element is not kinds.Element.NUMBER:
        raise UntranslatableError("rows of a data.table are chosen only by numbers or by a test")
    plain = given(Value(table.code, table.kind.but(name="")))
    part = t.value(call_of("[", plain, given(rows), Argument(None, None), Argument("drop", _FALSE)))
    return _as_class(part, "data.table")
