"""Making, joining and naming tables and matrices."""

import ast
import re

from pyref.core.labels import as_character
from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import FLAT, data, direct, helper, is_keyword
from pyref.migrate.r.library.vectors import some_of
from pyref.migrate.r.registry import LeftOutError, function, unbound
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import Given, called, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal
from pyref.syntax.r.nodes import Call, Constant, Name, Node

_PLAIN = re.compile(r"(?!(if|for|while|repeat|function)$)[A-Za-z][A-Za-z0-9._]*")
_INFIX = {"$": "$", ":": ":", "^": "^", "/": "/", "+": " + ", "-": " - ", "*": " * "}
_LONGEST_ON_ONE_LINE = 58
_OPTIONS = ("check_names", "strings_as_factors")


def written(node: Node | None) -> str | None:
    """How R spells a short expression of plain names, numbers, operators and calls."""
    node = node.original or node if isinstance(node, Given) else node
    if isinstance(node, Name):
        return node.text if _PLAIN.fullmatch(node.text) else None
    if isinstance(node, Constant):
        return (
            as_character(node.value) if node.kind == "double" and node.value is not None else None
        )
    if not isinstance(node, Call) or not isinstance(node.function, Name):
        return None
    name, parts = node.function.text, [written(v) if v else "" for _, v in node.arguments]
    if None in parts or not all(_PLAIN.fullmatch(tag) for tag, _ in node.arguments if tag):
        return None
    texts = [
        f"{tag} = {part}" if tag else f"{part}"
        for (tag, _), part in zip(node.arguments, parts, strict=True)
    ]
    if name in _INFIX:
        text = _INFIX[name].join(texts) if len(texts) == 2 else f"{name}{texts[0]}"
    elif name == "[":
        text = f"{texts[0]}[{', '.join(texts[1:])}]"
    elif name == "(" or _PLAIN.fullmatch(name):
        text = f"{name.strip('(')}({', '.join(texts)})"
    else:
        return None
    return text if len(text) <= _LONGEST_ON_ONE_LINE else None


def _parts(t: Translator, call: Arguments) -> list[tuple[str | None, str | None, Value]]:
    """Each argument's name, its text, and its value."""
    found = [(name, written(node), data(t.value(node))) for name, node in call.dots if node]
    return [each for each in found if each[2].kind.form is not Form.NULL]


def _joined_by(
    target: str, parts: list[tuple[str | None, str | None, Value]], **options: bool
) -> ast.expr:
    tags = [name for name, _, _ in parts]
    count = 0  # those at the end can be Python's own keywords
    for tag in reversed(tags):
        if not (tag and is_keyword(tag) and tags.count(tag) == 1 and tag not in _OPTIONS):
            break
        count += 1
    forms = {value.kind.form for _, _, value in parts}
    is_table = target == "data_frame" or (
        target == "cbind" and bool(forms & {Form.TABLE, Form.UNKNOWN})
    )
    leading: list[ast.expr] = []
    for name, text, value in parts[: len(parts) - count]:
        if name:
            leading.append(ast.Tuple([literal(name), value.code]))
        elif text and value.kind.form is not Form.TABLE and (is_table or _PLAIN.fullmatch(text)):
            leading.append(helper("written", text, value.code))
        else:
            leading.append(value.code)
    named = {name or "": value.code for name, _, value in parts[len(parts) - count :]}
    return helper(target, *leading, **named, **options)


def _columns(
    parts: list[tuple[str | None, str | None, Value]], *, are_factors: bool = False
) -> dict[str, Kind] | None:
    pairs: list[tuple[str, Kind]] = []
    for name, text, value in parts:
        kind = value.kind
        is_flat = kind.form in (*FLAT, Form.FACTOR) and kind.name != "counts"
        if kind.name == "counts":
            raise UntranslatableError("a data frame made from table() has no translation")
        if is_flat and not (name or text):
            raise UntranslatableError(
                "a column that R names after its expression has no translation"
            )
        if is_flat:
            form = Form.FACTOR if kind.form is Form.FACTOR else Form.VECTOR
            may_change = are_factors and kind.element in (Element.TEXT, Element.UNKNOWN)
            pairs.append((name or text or "", kinds.UNKNOWN if may_change else kind.shaped(form)))
        elif kind.form is Form.TABLE and kind.columns is not None and not (name or are_factors):
            pairs += kind.columns.items()
        else:
            return None
    return dict(pairs) if len(dict(pairs)) == len(pairs) else None


@function("data.frame", "..., row.names, check.names, stringsAsFactors")
def data_frame(t: Translator, call: Arguments) -> Value:
    parts = _parts(t, call)
    options = {} if call.constant("check.names", True) else {"check_names": False}
    if are_factors := call.constant("stringsAsFactors", False):
        options["strings_as_factors"] = True
    columns = _columns(parts, are_factors=are_factors)
    if columns and "check_names" not in options:
        from pyref.r.headings import checked_names

        columns = dict(zip(checked_names(list(columns)), columns.values(), strict=True))
    code = _joined_by("data_frame", parts, **options)
    if "row.names" in call:
        code = helper("set_rownames", code, data(call.value("row.names")).code)
    return Value(code, kinds.table(columns))


@function("cbind rbind")
def bind(t: Translator, call: Arguments) -> Value:
    parts = _parts(t, call)
    if any(name in ("deparse.level", "stringsAsFactors", "make.row.names") for name, _, _ in parts):
        raise UntranslatableError(f"{call.name}() with options has no translation")
    code, found = _joined_by(call.name, parts), [value.kind for _, _, value in parts]
    forms, elements = {each.form for each in found}, {each.element for each in found}
    if Form.TABLE not in forms:
        element = Element.NUMBER if elements == {Element.NUMBER} else Element.UNKNOWN
        is_matrix = all(
            each.form is not Form.UNKNOWN or each.element is not Element.UNKNOWN for each in found
        )
        return Value(code, Kind(Form.MATRIX, element) if is_matrix and found else kinds.UNKNOWN)
    if call.name == "cbind":
        return Value(code, kinds.table(_columns(parts)))
    tables = [some_of(each).but(name="") for each in found if each.columns != {}]
    kind = tables[0] if tables else kinds.table({})
    for each in tables:
        kind = kind.joined(each)
    return Value(code, kind if kind.form is Form.TABLE else kinds.TABLE)


@function("as.data.frame", "x")
def as_data_frame(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    if x.kind.form is Form.TABLE:
        return Value(x.code, x.kind.but(name=""))
    text = written(call.node("x"))
    if x.kind.name == "counts" or (x.kind.form in (*FLAT, Form.FACTOR) and not text):
        raise UntranslatableError("a column that R names after its expression has no translation")
    name = [] if x.kind.form in (Form.MATRIX, Form.LIST) else [text]
    return Value(helper("as_data_frame", x.code, *name), kinds.TABLE)


@function("attach", "what")
def attach(t: Translator, call: Arguments) -> Value:
    x = call.value("what")
    if x.kind.form is not Form.TABLE or x.kind.columns is None or not t.is_printing:
        raise UntranslatableError("attach() needs known columns, outside any loop or function")
    text = written(call.node("what"))
    copy = ast.Name(t.names.own(f"{text or 'table'}_attached"))
    t.emit([ast.Assign([copy], x.code)])
    t.state["attached tables"] = [(text, Value(copy, x.kind)), *t.state.get("attached tables", ())]
    return kinds.NOTHING


@function("detach", "name, pos, unload")
def detach(t: Translator, call: Arguments) -> Value:
    attached, name = t.state.get("attached tables", []), call.node("name")
    if called(name) == ":" or (word(name) or "").startswith("package:"):
        raise LeftOutError("packages need no unloading")
    if [text for text, _ in attached].count(word(name)) != 1:
        raise UntranslatableError("detach() needs the name of a table that is attached once")
    t.state["attached tables"] = [each for each in attached if each[0] != word(name)]
    return kinds.NOTHING


@unbound
def attached_column(t: Translator, name: str) -> Value | None:
    for _, table in t.state.get("attached tables", ()):
        if name in table.kind.columns:
            return t.column(table, name)
    return None


@function("NROW", "x")
def rows_or_length(t: Translator, call: Arguments) -> Value:
    if (x := call.value("x")).kind.form is Form.UNKNOWN:
        raise UntranslatableError("NROW() of a value whose kind is not known has no translation")
    return t.call("nrow" if x.kind.form in (Form.TABLE, Form.MATRIX) else "length", x)


@function("nrow ncol", "x")
def extent(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    if x.kind.form not in (Form.TABLE, Form.MATRIX):
        return Value(helper(call.name, x.code), kinds.COUNT)
    if call.name == "nrow":
        return Value(expression("len(x)", x=x.code), kinds.COUNT)
    kind = kinds.constant(len(x.kind.columns)).kind if x.kind.columns else kinds.COUNT
    return Value(expression("x.shape[1]", x=x.code), kind)


@function("colnames", "x")
def colnames(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    return t.call("names", x) if x.kind.form is Form.TABLE else Value(helper("colnames", x.code))


@function("colnames<-", "x, value")
def set_colnames(t: Translator, call: Arguments) -> Value:
    x, names = data(call.value("x")), data(call.value("value"))
    if x.kind.form is Form.TABLE:
        return t.call("names<-", x, names)
    return Value(helper("set_colnames", x.code, names.loose), x.kind)


def _matrix(x: Kind) -> Kind:
    elements = {each.element for each in (x.columns or {"": x}).values()}
    return Kind(Form.MATRIX, elements.pop() if len(elements) == 1 else Element.UNKNOWN)


_SIZES = kinds.NUMBERS.but(is_complete=True, is_whole=True)
direct("dim", "x", lambda x: _SIZES if x.form in (Form.TABLE, Form.MATRIX) else kinds.UNKNOWN)
direct(
    "rownames row.names",
    "x",
    lambda x: kinds.TEXTS if x.form is Form.TABLE else kinds.UNKNOWN,
    "rownames",
)
direct("rownames<- row.names<-", "x, value", lambda x: x, "set_rownames")
direct("matrix", "data, nrow, ncol, byrow, !dimnames", _matrix)
direct("as.matrix", "x", _matrix)
direct("data.matrix", "frame", kinds.MATRIX)
direct("t", "x", _matrix, "transposed")
direct("complete.cases", "x", kinds.MASK)
direct("na.omit", "object", some_of)
direct("merge", "x, y, by", kinds.TABLE)
direct("split", "x, f", lambda x: Kind(Form.LIST, item=some_of(x)))
direct("make.names", "names, unique", kinds.TEXTS)
