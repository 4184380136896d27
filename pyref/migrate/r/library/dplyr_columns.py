"""dplyr's verbs that choose, rename and compute columns."""

import ast
from functools import partial, reduce

from pyref.migrate.r import chains, kinds, selections
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import chained, invoke
from pyref.migrate.r.kinds import Element, Form, Value
from pyref.migrate.r.library.pipes import with_dot
from pyref.migrate.r.registry import function
from pyref.migrate.r.selections import Selector
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of, called, given, operands, walk, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call, Constant, Function, Name, Node


def chosen(table: Value, selectors: list[Selector]) -> Value:
    names, columns = selections.resolved(table.kind, selectors), table.kind.columns
    if names is None and selectors and all(isinstance(each.fixed, str) for each in selectors):
        names = list(dict.fromkeys(each.fixed for each in selectors))
    if names is None:
        code = chained(table.code, "pipe", expression("r.select"), *(s.code for s in selectors))
        return Value(code, kinds.table(None, table.kind.name))
    kept = {name: (columns or {}).get(name, kinds.UNKNOWN) for name in names}
    dropped = [name for name in columns or () if name not in kept]
    is_in_order = names == [name for name in columns or () if name in kept]
    if is_in_order and any(
        ast.unparse(each.code).startswith("r.dropping") for each in selectors[:1]
    ):
        code = chained(table.code, "drop", columns=dropped)
    else:
        code = ast.Subscript(table.code, ast.List(list(map(ast.Constant, names))))
    return Value(code, kinds.table(kept, table.kind.name))


def _renamed(table: Value, new_names: dict[str, str]) -> Value:
    columns = table.kind.columns
    renamed = columns and {new_names.get(name, name): kind for name, kind in columns.items()}
    if columns and len(renamed or ()) < len(columns):
        raise UntranslatableError("two columns would have the same name")
    checks = {} if columns else {"errors": "raise"}
    code = chained(table.code, "rename", columns=new_names, **checks)
    return Value(code, kinds.table(renamed, table.kind.name))


def _one_name(t: Translator, table: Value, node: Node) -> str:
    found = selections.selector(t, table.kind, node)
    names = selections.resolved(table.kind, [found]) or [found.fixed]
    if len(names) != 1 or not isinstance(names[0], str):
        raise UntranslatableError("this needs one column, known without running the script")
    return names[0]


@function("select", ".data ...")
def select(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call)
    items = chains.settings(call)
    new_names = {_one_name(t, table, node): name for name, node in items if name}
    result = chosen(table, [selections.selector(t, table.kind, node) for _, node in items])
    if set(keys) - set(result.kind.columns or ()) or set(keys) & set(new_names):
        raise UntranslatableError("select() of a grouped table must keep its grouping columns")
    result = _renamed(result, new_names) if new_names else result
    return chains.grouped(result, keys) if keys else result


@function("select_if", ".tbl .predicate")
def select_if(t: Translator, call: Arguments) -> Value:
    return chosen(chains.plain_subject(call, ".tbl"), [selections.of_type(call.node(".predicate"))])


@function("rename", ".data ...")
def rename(t: Translator, call: Arguments) -> Value:
    chains.require_dplyrs(t, call)
    table, keys = chains.subject(call)
    new_names = {_one_name(t, table, node): name or "" for name, node in chains.settings(call)}
    if "" in new_names.values():
        raise UntranslatableError("rename() needs each pair written as new = old")
    result = _renamed(table, new_names)
    return chains.grouped(result, [new_names.get(key, key) for key in keys]) if keys else result


@function("pull", ".data var")
def pull(t: Translator, call: Arguments) -> Value:
    table, _ = chains.subject(call)
    if "var" in call:
        if called(call.node("var")) == "-":
            raise UntranslatableError("pull() counted from the end has no translation")
        return t.column(table, _one_name(t, table, call.node("var")))
    if not table.kind.columns:
        raise UntranslatableError("pull() needs its column to be named")
    return t.column(table, list(table.kind.columns)[-1])


def _with_column(t: Translator, table: Value, name: str, node: Node) -> Value:
    columns = None if table.kind.columns is None else dict(table.kind.columns)
    if isinstance(node, Constant) and node.kind == "NULL":
        code = chained(table.code, "drop", columns=name, errors="ignore")
        kept = columns and {each: kind for each, kind in columns.items() if each != name}
        return Value(code, kinds.table(kept, table.kind.name))
    if name == "self":
        raise UntranslatableError("pandas cannot assign a column named self")
    step = chains.masked(t, table.kind, lambda: chains.as_column(t.value(node)))
    match table.code:
        case ast.Call(ast.Attribute(before, "assign"), [], earlier) if all(
            each.arg not in (None, name) for each in earlier
        ):
            code = chained(
                before, "assign", **{str(k.arg): k.value for k in earlier}, **{name: step.code}
            )
        case _:
            code = chained(table.code, "assign", **{name: step.code})
    columns = None if columns is None else columns | {name: step.kind}
    return Value(code, kinds.table(columns, table.kind.name))


def applied(action: Node, argument: Node) -> Node:
    """A function's name, a `~ .x` formula or a one-line function, called on `argument`."""
    if called(action) == "~" and len(operands(action)) == 1:
        return substituted(with_dot(operands(action)[0], lambda: argument), {".x": argument})
    if isinstance(action, Function) and len(action.parameters) == 1:
        body = action.body
        while called(body) == "{" and len(operands(body)) == 1:
            body = operands(body)[0]
        if called(body) not in ("{", "return"):
            return substituted(body, {action.parameters[0].name or "": argument})
    if isinstance(action, Name) or called(action) == "::":
        return call_of(action, argument)
    raise UntranslatableError("only one function, by name or of one line, is applied to columns")


def substituted(node: Node, values: dict[str, Node]) -> Node:
    if isinstance(node, Name):
        return values.get(node.text, node)
    if isinstance(node, Function) or called(node) in ("~", "<-", "="):
        raise UntranslatableError("a function, formula or assignment here has no translation")
    if not isinstance(node, Call):
        return node
    reach = 1 if called(node) in ("$", "@") else 0 if called(node) == "::" else len(node.arguments)
    arguments = tuple(
        each._replace(value=substituted(each.value, values)) if each.value and at < reach else each
        for at, each in enumerate(node.arguments)
    )
    return Call(node.line, node.end_line, node.function, arguments)


def across(t: Translator, table: Value, node: Node) -> tuple[Selector, Node]:
    if called(node) != "across" or not isinstance(node, Call) or len(node.arguments) != 2:
        raise UntranslatableError("each new column needs a name, or a plain across(columns, f)")
    if [name for name, _ in node.arguments if name] not in (
        [],
        [".fns"],
        [".cols"],
        [".cols", ".fns"],
    ):
        raise UntranslatableError("across() with these arguments has no translation")
    columns, action = operands(node)
    return selections.selector(t, table.kind, columns), action


def _change_each(t: Translator, table: Value, which: Selector, action: Node) -> Value:
    names, columns = selections.resolved(table.kind, [which]), table.kind.columns or {}
    found = [columns[name].but(constant=None) for name in names or ()]
    kind = reduce(kinds.Kind.joined, found) if found else kinds.UNKNOWN
    others = {each.text for each in walk(action) if isinstance(each, Name)} & set(columns)
    if others - {p.name for p in getattr(action, "parameters", ())} - {word(action)}:
        raise UntranslatableError("a function across columns that uses another has no translation")
    change = chains.over(t, kind, lambda x: chains.as_column(t.value(applied(action, given(x)))))
    code = chained(
        table.code, "pipe", expression("r.mutate_each"), names or which.code, change.code
    )
    changed = (
        dict.fromkeys(columns, kinds.UNKNOWN)
        if names is None
        else dict.fromkeys(names, change.kind)
    )
    return Value(code, kinds.table({**columns, **changed} or None, table.kind.name))


@function("mutate transmute", ".data ...")
def mutate(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call)
    items = chains.settings(call)
    if keys:
        chains.require_dplyrs(t, call)
        if any(t.has_effects(node) or name in keys or not name for name, node in items):
            raise UntranslatableError("in groups, mutate() may only compute named columns")

    def change(rows: Value) -> Value:
        for name, node in items:
            if name:
                rows = _with_column(t, rows, name, node)
            else:
                rows = _change_each(t, rows, *across(t, rows, node))
        if call.name == "mutate":
            return rows
        names = [*keys, *(name for name, _ in items)]
        if None in names:
            raise UntranslatableError("transmute() needs a name for each column")
        return chosen(rows, [Selector(ast.Constant(name), name) for name in names])

    return chains.each_group(t, table, keys, change, in_place=True)


@function("mutate_if", ".tbl .predicate .funs")
@function("mutate_at", ".tbl .vars .funs")
@function("mutate_all", ".tbl .funs")
def mutate_scoped(t: Translator, call: Arguments) -> Value:
    table = chains.plain_subject(call, ".tbl")
    choose = partial(selections.selector, t, table.kind)
    if call.name == "mutate_if":
        which = selections.of_type(call.node(".predicate"))
    elif call.name == "mutate_all":
        which = choose(call_of("everything"))
    else:
        node = call.node(".vars")
        which = choose(node if called(node) == "vars" else call_of("all_of", node))
    return _change_each(t, table, which, call.node(".funs"))


@function("if_else", "condition true false")
def if_else(t: Translator, call: Arguments) -> Value:
    condition = call.node("condition")
    if t.has_effects(condition):
        raise UntranslatableError("a condition that draws has no translation; use ifelse()")
    test = t.mask(condition)
    if t.value(condition).kind.is_complete:
        return _cases([(test, call.value("true"))], call.value("false"))
    opposite = t.mask(call_of("!", condition))
    return _cases([(test, call.value("true")), (opposite, call.value("false"))], None)


@function("case_when", "... .default")
def case_when(t: Translator, call: Arguments) -> Value:
    nodes = chains.unnamed(call)
    if not nodes or any(called(node) != "~" or len(operands(node)) != 2 for node in nodes):
        raise UntranslatableError("case_when() needs each case written as condition ~ value")
    cases = [(t.mask(test), t.value(value)) for test, value in map(operands, nodes)]
    return _cases(cases, call.get(".default"))


def _cases(cases: list[tuple[Value, Value]], default: Value | None) -> Value:
    values = [value for _, value in cases] + ([default] if default else [])
    elements = {value.kind.element for value in values if ast.unparse(value.code) != "np.nan"}
    pairs = [ast.Tuple([test.code, value.code]) for test, value in cases]
    code = invoke("r.case_when", *pairs, **({"default": default.code} if default else {}))
    element = elements.pop() if len(elements) == 1 else Element.UNKNOWN
    return Value(
        code, kinds.UNKNOWN if element is Element.UNKNOWN else kinds.Kind(Form.VECTOR, element)
    )


@function("between", "x left right")
def between(t: Translator, call: Arguments) -> Value:
    x, left, right = (given(call.value(name)) for name in ("x", "left", "right"))
    return t.value(call_of("&", call_of(">=", x, left), call_of("<=", x, right)))


@function("lag lead", "x n default")
def shifted(t: Translator, call: Arguments) -> Value:
    is_qualified = [word(each) for each in operands(call.source.function)[:1]] == ["dplyr"]
    if not (is_qualified or {"dplyr", "tidyverse"} & set(t.state.get("attached", []))):
        raise UntranslatableError(f"{call.name}() is translated only as dplyr's")
    if "stats" in map(word, operands(call.source.function)):
        raise UntranslatableError("stats::lag() has no translation")
    x, by = call.value("x"), call.constant("n", 1) * (1 if call.name == "lag" else -1)
    if x.kind.form not in (Form.VECTOR, Form.FACTOR):
        raise UntranslatableError(f"{call.name}() is translated only for a plain vector")
    default = [call.value("default").code] if "default" in call else []
    return Value(
        invoke("r.shifted", x.loose, by, *default), kinds.Kind(x.kind.form, x.kind.element)
    )


@function("pivot_longer", "data cols names_to values_to")
@function("gather", "data key value ...")
def gather(t: Translator, call: Arguments) -> Value:
    table, options = chains.plain_subject(call, "data"), {}
    if call.name == "gather":
        key, value = (word(call.node(n)) if n in call else n for n in ("key", "value"))
        nodes = chains.unnamed(call)
    else:
        key, value = call.constant("names_to", "name"), call.constant("values_to", "value")
        nodes, options = [call.node("cols")], {"by_row": True}
    if not (isinstance(key, str) and isinstance(value, str)):
        raise UntranslatableError(f"{call.name}() needs one fixed name for each new column")
    selectors = [selections.selector(t, table.kind, node) for node in nodes]
    old = chains.other_rows(table.kind).columns
    names = selections.resolved(table.kind, selectors) if selectors else list(old or ())
    columns = None
    if old and names:
        is_numeric = all(old[name].element is Element.NUMBER for name in names)
        columns = {name: kind for name, kind in old.items() if name not in names}
        columns |= {key: kinds.TEXTS, value: kinds.NUMBERS if is_numeric else kinds.UNKNOWN}
    parts = key, value, *(each.code for each in selectors)
    code = chained(table.code, "pipe", expression("r.gather"), *parts, **options)
    return Value(code, kinds.table(columns, "tibble" if options else table.kind.name))
