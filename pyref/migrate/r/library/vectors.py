"""Making, converting, ordering and summing vectors, lists and factors."""

import ast
from collections.abc import Callable
from functools import reduce

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import (
    FLAT,
    constants,
    data,
    direct,
    fixed,
    helper,
    invoked,
    plainly,
    same_shape,
    shifted,
    whole,
)
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal

_LONGEST_FIXED = 2000
_COUNTING = kinds.POSITIONS.but(is_zero_based=False)


def _element(parts: list[Kind]) -> Element:
    elements = {each.element for each in parts}
    if Element.UNKNOWN in elements or not elements:
        return Element.UNKNOWN
    return next(
        each for each in (Element.TEXT, Element.NUMBER, Element.LOGICAL) if each in elements
    )


@function("c")
def combine(t: Translator, call: Arguments) -> Value:
    pairs = [(name, value) for name, value in call.dot_values() if value.kind.form is not Form.NULL]
    parts, tags = [value.kind for _, value in pairs], [name for name, _ in pairs if name]
    if not pairs:
        return Value(literal(None), kinds.NULL)
    if len(pairs) == 1 and not tags and parts[0].form in (Form.VECTOR, Form.NAMED):
        return pairs[0][1]
    is_one_type = len({each.element for each in parts}) == 1
    if not tags and is_one_type and all(each.form is Form.SCALAR for each in parts):
        items = ast.List([value.code for _, value in pairs])
        is_complete = all(each.is_complete for each in parts)
        if parts[0].element is Element.NUMBER or is_complete:
            template = "np.array(x, object)" if parts[0].element is Element.TEXT else "np.array(x)"
            known = tuple(each.constant for each in parts)
            kind = reduce(Kind.joined, parts).but(form=Form.VECTOR, length=len(parts))
            return Value(
                expression(template, x=items), kind.but(constant=None if None in known else known)
            )
    if not tags and is_one_type and all(each.constant is not None for each in parts):
        code = helper("c", *(value.code for _, value in pairs))
        return fixed([item for each in parts for item in constants(each) or ()], code)
    if [bool(name) for name, _ in pairs] != sorted(bool(name) for name, _ in pairs) or len(
        set(tags)
    ) < len(tags):
        raise UntranslatableError(
            "c() with repeated names, or names on only some, has no translation"
        )
    forms = {each.form for each in parts}
    form = Form.UNKNOWN
    if forms <= {*FLAT, Form.MATRIX}:
        form = Form.NAMED if tags or Form.NAMED in forms else Form.VECTOR
    unnamed = [data(value).code for name, value in pairs if not name]
    named = [(name, data(value).code) for name, value in pairs if name]
    return Value(invoked(expression("r.c"), unnamed, named), Kind(form, _element(parts)))


@function("list")
def listed(t: Translator, call: Arguments) -> Value:
    pairs = call.dot_values()
    parts = [value.kind for _, value in pairs]
    item = reduce(Kind.joined, parts) if parts else None
    if not any(name for name, _ in pairs):
        return Value(
            ast.List([value.code for _, value in pairs]),
            Kind(Form.LIST, item=item, length=len(pairs)),
        )
    columns = {name: value.kind for name, value in pairs if name}
    if len(columns) < len(pairs):
        raise UntranslatableError("a list with empty or repeated names has no translation")
    code = ast.Dict([literal(name) for name in columns], [value.code for _, value in pairs])
    return Value(code, Kind(Form.LIST, columns=columns, item=item))


@function(":", "from, to")
def colon(t: Translator, call: Arguments) -> Value:
    start, end = data(call.value("from")), data(call.value("to"))
    first, last = start.kind.constant, end.kind.constant
    if type(first) is int and type(last) is int and first <= last and end.kind.is_whole:
        code = expression(
            "np.arange(a, b)",
            a=start.code if start.kind.is_whole else first,
            b=shifted(end.code, 1),
        )
        if last - first < _LONGEST_FIXED:
            return fixed(range(first, last + 1), code)
        return Value(code, _COUNTING.but(is_positive=first > 0))
    if first == 1:
        return Value(helper("one_to", whole(end)), _COUNTING)
    is_whole = start.kind.is_whole
    is_positive = is_whole and start.kind.is_positive and end.kind.is_positive and end.kind.is_whole
    kind = _COUNTING.but(is_whole=is_whole, is_positive=is_positive)
    return Value(helper("colon", start.code, end.code), kind)


@function("seq_len", "length.out")
def seq_len(t: Translator, call: Arguments) -> Value:
    return Value(
        expression("np.arange(1, n)", n=shifted(whole(call.value("length.out")), 1)), _COUNTING
    )


@function("seq_along", "along.with")
def seq_along(t: Translator, call: Arguments) -> Value:
    return t.call("seq_len", t.call("length", call.value("along.with")))


@function("length", "x")
def length(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    if x.kind.form in (Form.VECTOR, Form.NAMED, Form.FACTOR, Form.LIST):
        return Value(expression("len(x)", x=call.held("x").loose), kinds.COUNT)
    return Value(helper("length", x.code), kinds.COUNT)


@function("numeric double integer logical character vector", "length, ..., mode")
def blank(t: Translator, call: Arguments) -> Value:
    mode, size = call.name, call.get("length")
    if mode == "vector":
        rest = [value for _, value in call.dot_values()]
        if "mode" in call:
            mode = call.constant("mode")
        elif rest or (size and size.kind.element is Element.TEXT):
            mode, size = call.constant("length"), rest[0] if rest else None
        elif size is None:
            mode = "logical"
    n = whole(size) if size else literal(0)
    made = {
        "list": ("[None] * n", Kind(Form.LIST, length=0)),
        "character": ('np.full(n, "", object)', kinds.TEXTS),
        "logical": ("np.zeros(n, bool)", kinds.MASK),
    } | dict.fromkeys(("numeric", "double", "integer"), ("np.zeros(n)", kinds.NUMBERS))
    if mode not in made:
        raise UntranslatableError("this use of vector() has no translation")
    return Value(expression(made[mode][0], n=n), made[mode][1])


@function("which", "x")
def which(t: Translator, call: Arguments) -> Value:
    mask = t.mask(call.node("x"))
    if mask.kind.form in (Form.VECTOR, Form.SCALAR):
        return Value(expression("np.flatnonzero(x)", x=mask.code), kinds.POSITIONS)
    x = data(call.value("x"))
    return Value(helper("which", x.code), _COUNTING.but(form=_named_or(x.kind, Form.VECTOR)))


def _named_or(kind: Kind, form: Form) -> Form:
    return kind.form if kind.form in (Form.NAMED, Form.UNKNOWN) else form


@function("names", "x")
def names(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    kind = kinds.TEXTS if x.kind.form in (Form.TABLE, Form.NAMED) else kinds.UNKNOWN
    if x.kind.columns:
        return fixed(list(x.kind.columns), helper("names", x.code))
    return Value(helper("names", x.code), kind.but(is_complete=x.kind.form is Form.TABLE))


@function("names<- setNames", "x, value, ..., object, nm")
def set_names(t: Translator, call: Arguments) -> Value:
    x = data(call.value("object" if "object" in call else "x"))
    new = data(call.value("nm" if "nm" in call else "value"))
    kind, keys = x.kind, constants(new.kind)
    if kind.form in (Form.TABLE, Form.LIST):
        old = list((kind.columns or {}).values())
        is_known = keys is not None and len(set(keys)) == len(keys) == len(old)
        kind = kind.but(
            columns=dict(zip(map(str, keys or ()), old, strict=True)) if is_known else None
        )
    elif kind.form in FLAT and new.kind.element is not Element.UNKNOWN:
        kind = kind.shaped(Form.NAMED)
    else:
        kind = Kind(element=kind.element)
    return Value(helper("set_names", x.code, new.loose), kind)


@function("is.null", "x")
def is_null(t: Translator, call: Arguments) -> Value:
    x = call.value("x")
    is_literal = isinstance(x.code, ast.Constant)
    return Value(
        literal(x.kind.form is Form.NULL) if is_literal else expression("x is None", x=x.code),
        kinds.TRUTH,
    )


@function("is.numeric is.character is.logical is.factor is.data.frame is.matrix is.list", "x")
def is_a(t: Translator, call: Arguments) -> Value:
    return Value(helper("is_a", data(call.value("x")).code, call.name[3:]), kinds.TRUTH)


@function("attr", "x, which")
def attribute(t: Translator, call: Arguments) -> Value:
    if (which := call.constant("which")) not in ("scaled:center", "scaled:scale"):
        raise UntranslatableError("attr() is translated only for what scale() sets")
    return Value(helper("scaling", data(call.value("x")).code, which))


@function("nlevels", "x")
def nlevels(t: Translator, call: Arguments) -> Value:
    return t.call("length", t.call("levels", call.value("x")))


@function("cut", "x, breaks, labels, include.lowest, right")
def cut(t: Translator, call: Arguments) -> Value:
    given = [name for name in ("labels", "include.lowest", "right") if name in call]
    named = {name.replace(".", "_"): plainly(call.value(name)) for name in given}
    code = helper("cut", plainly(call.value("x")), plainly(call.value("breaks")), **named)
    is_codes = "labels" in call and call.value("labels").kind.constant is False
    return Value(code, kinds.NUMBERS if is_codes else kinds.FACTOR)


@function("cor", "x, y, use, method")
def cor(t: Translator, call: Arguments) -> Value:
    parts = [data(value) for name in ("x", "y") if (value := call.get(name))]
    named = {name: call.constant(name) for name in ("use", "method") if name in call}
    if named.get("method") == "kendall":
        raise UntranslatableError("Kendall's correlation has no translation")
    forms = {each.kind.form for each in parts}
    kind = kinds.MATRIX if forms & {Form.TABLE, Form.MATRIX} or len(parts) == 1 else kinds.NUMBER
    kind = Kind(element=Element.NUMBER) if kind is kinds.NUMBER and Form.UNKNOWN in forms else kind
    return Value(helper("cor", *map(plainly, parts), **named), kind)


@function("table")
def counts(t: Translator, call: Arguments) -> Value:
    pairs = call.dot_values()
    if not 1 <= len(pairs) <= 2 or any(name in ("useNA", "exclude", "dnn") for name, _ in pairs):
        raise UntranslatableError("table() is translated for one or two factors, with no options")
    kind = Kind(Form.NAMED if len(pairs) == 1 else Form.MATRIX, Element.NUMBER, name="counts")
    return Value(helper("table", *(data(value).code for _, value in pairs)), kind)


@function("prop.table proportions", "x")
def shares(t: Translator, call: Arguments) -> Value:
    x = t.named(call.value("x"), "counts")
    return t.call("/", x, t.call("sum", x))


def _converted(element: Element) -> Callable[[Kind], Kind]:
    def kind_after(x: Kind) -> Kind:
        form = x.form if x.form in (Form.SCALAR, Form.UNKNOWN) else Form.VECTOR
        return Kind(form, element, is_complete=x.is_complete and x.element is element)

    return kind_after


def some_of(x: Kind) -> Kind:
    """Of elements that are picked from it."""
    if x.form is Form.TABLE:
        return x.but(
            columns=x.columns and {n: each.shaped(each.form) for n, each in x.columns.items()}
        )
    if x.form is Form.LIST:
        return Kind(Form.LIST, item=x.item)
    return x.shaped(Form.VECTOR if x.form is Form.SCALAR else x.form)


def _flat(x: Kind) -> Kind:
    if x.form in (Form.NAMED, Form.SCALAR):
        return x.shaped(Form.VECTOR)
    return some_of(x)


def _summary(x: Kind) -> Kind:
    if x.element is Element.NUMBER and x.form in FLAT:
        return kinds.NAMED_NUMBERS
    return Kind(name="summary")


def _margin(x: Kind) -> Kind:
    return kinds.NAMED_NUMBERS if x.form is Form.TABLE else Kind(element=Element.NUMBER)


_NUMERIC = Kind(element=Element.NUMBER)
direct(
    "seq seq.int",
    "from, to, by, length.out, !along.with",
    kinds.NUMBERS.but(is_complete=True),
    "seq",
)
direct("rep", "x, times, length.out, each", some_of)
direct("rep_len", "x, length.out", some_of, "rep")
direct("rev", "x", some_of)
direct("sort", "x, decreasing", some_of)
direct("head tail", "x, n", some_of)
direct("unique", "x", _flat)
direct(
    "unname",
    "x",
    lambda x: x.shaped(Form.VECTOR) if x.form is Form.NAMED else Kind(element=x.element),
)
direct("unlist", "x, !recursive, use.names", kinds.UNKNOWN)
direct("append", "x, values, !after", kinds.UNKNOWN)
direct("duplicated", "x", kinds.MASK)
direct("order", "..., !na.last, decreasing", kinds.POSITIONS, ignores_names=True)
direct("setdiff", "x, y", lambda x: Kind(Form.VECTOR, x.element), ignores_names=True)
direct("union intersect", "x, y", Kind(Form.VECTOR), ignores_names=True)
direct("which.min which.max", "x", lambda x: _COUNTING.but(form=_named_or(x, Form.SCALAR)))
direct("as.numeric as.double", "x", _converted(Element.NUMBER), "as_numeric")
direct("as.integer", "x", _converted(Element.NUMBER))
direct("as.character", "x", _converted(Element.TEXT))
direct("as.logical", "x", _converted(Element.LOGICAL))
direct("as.vector", "x", lambda x: x if x.form is Form.LIST else _converted(x.element)(x))
direct("factor", "x, levels, labels, !exclude, ordered", kinds.FACTOR, ignores_names=True)
direct("as.factor", "x", kinds.FACTOR)
direct("levels", "x", lambda x: kinds.TEXTS if x.form is Form.FACTOR else kinds.UNKNOWN)
direct("levels<-", "x, value", kinds.FACTOR, "set_levels")
direct("relevel", "x, ref", kinds.FACTOR)
direct("as.list", "x", kinds.LIST)
direct("droplevels", "x", some_of)
direct("sum prod min max", "..., na.rm", kinds.NUMBER, ignores_names=True)
direct("range", "..., na.rm", kinds.NUMBERS, ignores_names=True)
direct("any", "..., na.rm", kinds.TRUTH.but(is_complete=False), "any_of")
direct("all", "..., na.rm", kinds.TRUTH.but(is_complete=False), "all_of")
direct("mean", "x, !trim, na.rm", kinds.NUMBER)
direct("sd median", "x, na.rm", kinds.NUMBER, ignores_names=True)
direct("var", "x, !y, na.rm", kinds.NUMBER, ignores_names=True)
direct("IQR", "x, na.rm", kinds.NUMBER, "iqr", ignores_names=True)
direct("quantile", "x, probs, na.rm, names", _NUMERIC, ignores_names=True)
direct(
    "diff", "x, lag", lambda x: same_shape(_flat(x) if x.form is Form.SCALAR else x, Element.NUMBER)
)
direct("rank", "x", lambda x: Kind(_named_or(x, Form.VECTOR), Element.NUMBER))
for _name in ("sum", "prod", "min", "max"):
    direct(
        f"cum{_name}",
        "x",
        lambda x: Kind(_named_or(x, Form.VECTOR), Element.NUMBER),
        f"cumulative:{_name}",
    )
for _name in ("Sums", "Means"):
    direct(f"col{_name}", "x, na.rm", _margin, f"col_{_name.lower()}")
    direct(f"row{_name}", "x, na.rm", _NUMERIC, f"row_{_name.lower()}")
direct("scale", "x, center, scale", kinds.MATRIX)
direct("summary", "object", _summary)
