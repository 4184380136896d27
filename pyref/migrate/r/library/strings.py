"""Text, and printing."""

import ast

from pyref.core.labels import as_character
from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import constants, data, direct, helper, one, plainly, same_shape
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression


def _text_kind(parts: list[Value]) -> Kind:
    forms = {each.kind.form for each in parts}
    form = Form.SCALAR if forms <= {Form.SCALAR} else Form.VECTOR
    return Kind(Form.UNKNOWN if Form.UNKNOWN in forms else form, Element.TEXT, is_complete=True)


@function("paste paste0", "..., sep, collapse")
def paste(t: Translator, call: Arguments) -> Value:
    parts = [data(value) for _, value in call.dot_values()]
    if call.name == "paste0" and "sep" in call:
        parts.append(call.value("sep"))
    names = ("sep", "collapse") if call.name == "paste" else ("collapse",)
    options = {name: value for name in names if (value := call.get(name))}
    kind = _text_kind(parts).but(form=Form.SCALAR) if "collapse" in options else _text_kind(parts)
    known = [constants(each.kind) for each in (*parts, *options.values())]
    if kind.form is Form.SCALAR and all(known):
        columns = [[as_character(item) for item in each or ()] for each in known[: len(parts)]]
        sep = options["sep"].kind.constant if "sep" in options else " " * (call.name == "paste")
        count = max(map(len, columns), default=0)
        rows = [sep.join(each[at % len(each)] for each in columns) for at in range(count)]
        collapse = options["collapse"].kind.constant if "collapse" in options else ""
        kind = kind.but(constant=collapse.join(rows))
    named = {name: one(value) for name, value in options.items()}
    return Value(helper(call.name, *map(plainly, parts), **named), kind)


@function("sprintf", "fmt, ...")
def sprintf(t: Translator, call: Arguments) -> Value:
    parts = [data(call.value("fmt")), *(data(value) for _, value in call.dot_values())]
    return Value(helper("sprintf", *map(plainly, parts)), _text_kind(parts))


def _printing(code: ast.expr) -> Value:
    return Value(code, kinds.NULL, is_visible=False)


@function("cat", "..., file, sep, fill, labels, append")
def cat(t: Translator, call: Arguments) -> Value:
    parts = [data(value) for _, value in call.dot_values()]
    call.ignore("fill")
    match [each.code for each in parts]:
        case [ast.Constant(str(text))] if text.endswith("\n") and "sep" not in call:
            return _printing(expression("print(text)", text=text[:-1]))
    named = {"sep": one(call.value("sep"))} if "sep" in call else {}
    return _printing(helper("cat", *(each.code for each in parts), **named))


@function("message warning", "..., call., appendLF")
def message(t: Translator, call: Arguments) -> Value:
    call.ignore("call.", "appendLF")
    return _printing(helper("message", *(plainly(value) for _, value in call.dot_values())))


@function("writeLines", "text")
def write_lines(t: Translator, call: Arguments) -> Value:
    return _printing(expression(r'print(r.paste(x, collapse="\n"))', x=plainly(call.value("text"))))


@function("print", "x, digits, ..., quote, row.names, right")
def show(t: Translator, call: Arguments) -> Value:
    x = call.value("x")
    call.ignore("quote", "row.names", "right")
    if x.kind.form is Form.FUNCTION:
        raise UntranslatableError("printing a function has no translation")
    digits = [one(value)] if (value := call.get("digits")) else []
    return Value(helper("show", x.code, *digits), x.kind, is_visible=False)


def _texts(x: Kind) -> Kind:
    return same_shape(x, Element.TEXT)


@function("gsub sub", "pattern, replacement, x, ignore.case, perl, fixed")
def substitute(t: Translator, call: Arguments) -> Value:
    parts = [data(call.value(name)) for name in ("pattern", "replacement", "x")]
    named = _matching(call) | ({"count": 1} if call.name == "sub" else {})
    return Value(
        helper("gsub", *(each.code for each in parts), **named),
        _text_kind(parts[2:]).but(is_complete=False),
    )


def _matching(call: Arguments) -> dict[str, int]:
    return {
        name.replace(".", "_"): True
        for name in ("ignore.case", "fixed")
        if call.constant(name, False)
    }


@function("grepl grep", "pattern, x, ignore.case, ..., fixed, value")
def search(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    keeps_values = call.name == "grep" and call.constant("value", False)
    x = t.named(x, "texts") if keeps_values else x
    code = helper("grepl", one(call.value("pattern")), x.code, **_matching(call))
    mask = Value(code, _text_kind([x]).but(element=Element.LOGICAL))
    if call.name == "grepl":
        return mask
    if keeps_values:
        return t.call("[", t.call("as.character", x), mask)
    return Value(expression("np.flatnonzero(x)", x=code), kinds.POSITIONS)


for _name in ("toupper", "tolower", "trimws"):
    direct(_name, "x", _texts, f"change_text:{_name}")
direct("nchar", "x", lambda x: same_shape(x, Element.NUMBER))
direct("substr", "x, start, stop", _texts)
direct("strsplit", "x, split, fixed", Kind(Form.LIST, item=kinds.TEXTS))
direct("format", "x, !trim, digits, nsmall", _texts, "format_values")
