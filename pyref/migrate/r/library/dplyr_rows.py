"""dplyr's verbs that choose, order, group and summarise rows."""

import ast
from functools import reduce

from pyref.migrate.r import chains, files, kinds, selections
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import chained, invoke
from pyref.migrate.r.kinds import Form, Kind, Value
from pyref.migrate.r.library.dplyr_columns import across, applied, chosen, substituted
from pyref.migrate.r.registry import function, method
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of, called, given, operands
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Name, Node

_SAMPLE_SIZES = {"sample_n": "size", "sample_frac": "fraction"}


def _names(call: Arguments, table: Value, nodes: list[Node]) -> list[str]:
    names = [node.text for node in nodes if isinstance(node, Name)]
    if len(names) < len(nodes) or set(names) - set(table.kind.columns or names):
        raise UntranslatableError(f"{call.name}() is translated only for columns by name")
    return names


@function("filter", ".data ...")
def filter_rows(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call)
    if not (tests := chains.unnamed(call)):
        return call.value(".data")
    test = reduce(lambda left, right: call_of("&", left, right), tests)

    def kept(rows: Value) -> Value:
        mask = chains.masked(t, rows.kind, lambda: t.mask(test))
        if mask.kind.form is Form.VECTOR:
            return chains.renumbered(
                expression("x.loc[mask]", x=rows.code, mask=mask.code), rows.kind
            )
        code = chained(rows.code, "pipe", expression("r.filter_rows"), mask.code)
        return Value(code, chains.other_rows(rows.kind))

    def kept_in_group(rows: Value) -> Value:  # by_group needs the labels, to restore the order
        mask = chains.masked(t, rows.kind, lambda: t.mask(test))
        return Value(invoke("r.filter_rows", rows.code, mask.code, keeps_labels=True), rows.kind)

    return chains.each_group(t, table, keys, kept_in_group if keys else kept, in_place=True)


@function("arrange", ".data ...")
def arrange(t: Translator, call: Arguments) -> Value:
    chains.require_dplyrs(t, call)
    table, keys = chains.subject(call)
    nodes = chains.unnamed(call)
    rising = [not (called(n) in ("desc", "-") and len(operands(n)) == 1) for n in nodes]
    names = _names(
        call, table, [n if up else operands(n)[0] for n, up in zip(nodes, rising, strict=True)]
    )
    options = {} if all(rising) else {"ascending": rising if any(rising) else False}
    code = chained(table.code, "sort_values", names, **options, kind="stable")
    result = chains.renumbered(code, table.kind)
    return chains.grouped(result, keys) if keys else result


@function("distinct", ".data ... .keep_all")
def distinct(t: Translator, call: Arguments) -> Value:
    table = chains.plain_subject(call)
    names = _names(call, table, chains.unnamed(call))
    if not call.constant(".keep_all", False) and names:
        table, names = chosen(table, [selections.Selector(ast.Constant(n), n) for n in names]), []
    return chains.renumbered(
        chained(table.code, "drop_duplicates", *filter(None, [names])), table.kind
    )


@function("drop_na", "data ...")
def drop_na(t: Translator, call: Arguments) -> Value:
    table, options = chains.plain_subject(call, "data"), {}
    if selectors := [selections.selector(t, table.kind, node) for node in chains.unnamed(call)]:
        names = selections.resolved(table.kind, selectors) or [each.fixed for each in selectors]
        if not all(isinstance(name, str) for name in names):
            raise UntranslatableError("drop_na() needs columns that are known before it runs")
        options = {"subset": names}
    return chains.renumbered(chained(table.code, "dropna", **options), table.kind)


@function("slice", ".data ...")
def slice_rows(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call)
    nodes = chains.unnamed(call)
    node = nodes[0] if len(nodes) == 1 else call_of("c", *nodes)

    def sliced(rows: Value) -> Value:
        numbers = chains.masked(t, rows.kind, lambda: t.value(node)).code
        code = chained(rows.code, "pipe", expression("r.slice_rows"), numbers)
        return Value(code, chains.other_rows(rows.kind))

    return chains.each_group(t, table, keys, sliced)


@function("slice_head slice_tail", ".data ... n")
def slice_end(t: Translator, call: Arguments) -> Value:
    count, end = call.constant("n", 1), call.name.removeprefix("slice_")
    if not isinstance(count, int):
        raise UntranslatableError(f"`n` of {call.name}() must be a whole number")
    return chains.each_group(
        t, *chains.subject(call), lambda x: chains.renumbered(chained(x.code, end, count), x.kind)
    )


@function("slice_sample", ".data ... n prop replace", draws=True)
@function("sample_n sample_frac", ".data size replace", draws=True)
def sample_rows(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call)
    options = {"fraction": ast.Constant(1)} if call.name == "sample_frac" else {}
    for name in ("size", "n", "prop", "replace"):
        if name in call:
            if t.has_effects(call.node(name)):
                raise UntranslatableError(f"`{name}` of {call.name}() may draw")
            ours = _SAMPLE_SIZES[call.name] if name == "size" else name
            options[ours] = call.value(name).code  # type: ignore[assignment]

    def drawn(rows: Value) -> Value:
        code = chained(rows.code, "pipe", expression("r.sample_rows"), t.rng, **options)
        return Value(code, chains.other_rows(rows.kind))

    return chains.each_group(t, table, keys, drawn)


@function("bind_rows")
def bind_rows(t: Translator, call: Arguments) -> Value:
    parts = [t.value(node) for node in chains.unnamed(call)]
    if any(
        part.kind.form not in (Form.TABLE, Form.LIST, Form.NULL, Form.UNKNOWN) for part in parts
    ):
        raise UntranslatableError("bind_rows() is translated only for tables without groups")
    tables = [part.kind.item or part.kind for part in parts if part.kind.form is not Form.NULL]
    name = tables[0].name if tables else ""
    joined = [chains.other_rows(kind).but(name=name) for kind in tables] or [kinds.TABLE]
    columns = reduce(kinds.Kind.joined, joined).columns
    return Value(invoke("r.bind_rows", *(part.code for part in parts)), kinds.table(columns, name))


@function("group_by", ".data ...")
def group_by(t: Translator, call: Arguments) -> Value:
    table, _ = chains.subject(call)
    return chains.grouped(table, _names(call, table, chains.unnamed(call)))


@function("ungroup", "x")
def ungroup(t: Translator, call: Arguments) -> Value:
    return chains.subject(call, "x")[0]


@method(
    "print head as.data.frame data.frame nrow dim names colnames summary", chains.GROUPED, "x ..."
)
def without_groups(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call, "x")
    result = t.value(call_of(call.name, given(table), *call.dots))
    return chains.grouped(result, keys) if call.name == "head" else result


def _summary(
    t: Translator, table: Value, keys: tuple[str, ...], items: list[tuple[str, Node]]
) -> Value:
    rows = chains.other_rows(table.kind)
    columns = {key: (rows.columns or {}).get(key, kinds.UNKNOWN) for key in keys}
    steps: dict[str, ast.expr] = {}
    earlier: dict[str, Node] = {}
    for name, node in items:
        if t.has_effects(node) or name in keys:
            raise UntranslatableError("a summary that draws, or replaces a key, has no translation")
        # A later summary sees the earlier ones in place of the columns of those names.
        formula = earlier[name] = substituted(node, earlier)
        step = chains.masked(t, rows, lambda: t.value(formula))  # noqa: B023
        if step.kind.form is Form.FACTOR:
            raise UntranslatableError("a summary that is a factor has no translation")
        steps[name], columns[name] = step.code, chains.as_column(step).kind
    source = chains.grouped(table, keys).code
    code = chained(source, "pipe", expression("r.summarise"), **steps)
    return Value(code, kinds.table(columns, table.kind.name))


@function("summarise summarize", ".data ... .groups")
def summarise(t: Translator, call: Arguments) -> Value:
    chains.require_dplyrs(t, call)
    table, keys = chains.subject(call)
    items: list[tuple[str, Node]] = []
    for name, node in chains.settings(call):
        if name:
            items.append((name, node))
            continue
        which, action = across(t, table, node)
        if (names := selections.resolved(table.kind, [which])) is None:
            raise UntranslatableError("across() needs columns that are known before it runs")
        items += [(n, applied(action, Name(0, 0, n))) for n in names if n not in keys]
    kept = {"drop_last": keys[:-1], "drop": (), "keep": keys}.get(
        call.constant(".groups", "drop_last")
    )
    if kept is None:
        raise UntranslatableError("this `.groups` has no translation")
    result = _summary(t, table, keys, items)
    return chains.grouped(result, kept) if kept else result


@function("count tally", "x ... sort name")
def count(t: Translator, call: Arguments) -> Value:
    chains.require_dplyrs(t, call)
    table, keys = chains.subject(call, "x")
    name = call.constant("name", "n")
    by = tuple(dict.fromkeys([*keys, *_names(call, table, chains.unnamed(call))]))
    if call.name == "tally" and by != keys:
        raise UntranslatableError("tally() with weights has no translation")
    result = _summary(t, table, by, [(name, call_of("n"))])
    if call.constant("sort", False):
        code = chained(result.code, "sort_values", name, ascending=False, kind="stable")
        result = chains.renumbered(code, result.kind)
    kept = keys[:-1] if call.name == "tally" else keys
    return chains.grouped(result, kept) if kept else result


@function("n row_number", "")
def row_count(t: Translator, call: Arguments) -> Value:
    if (rows := t.state.get("rows")) is None:
        raise UntranslatableError(f"{call.name}() belongs inside one of dplyr's verbs")
    if call.name == "n":
        return Value(expression("len(x)", x=rows.code), kinds.COUNT)
    kind = kinds.POSITIONS.but(is_zero_based=False)
    return Value(expression("np.arange(1, len(x) + 1)", x=rows.code), kind)


@function("n_distinct", "x")
def n_distinct(t: Translator, call: Arguments) -> Value:
    return t.call("length", t.call("unique", call.value("x")))


@function("slice_max slice_min", ".data order_by ... n")
def slice_extreme(t: Translator, call: Arguments) -> Value:
    table, keys = chains.subject(call)
    (name,), count = _names(call, table, [call.node("order_by")]), call.constant("n", 1)
    if not isinstance(count, int) or count < 0:
        raise UntranslatableError(f"`n` of {call.name}() must be a count")

    def extreme(rows: Value) -> Value:
        step, largest = expression("r.extreme_rows"), call.name == "slice_max"
        code = chained(rows.code, "pipe", step, name, count, largest=largest)
        return Value(code, chains.other_rows(rows.kind))

    return chains.each_group(t, table, keys, extreme)


@function("left_join inner_join", "x y by")
def join(t: Translator, call: Arguments) -> Value:
    left, right = chains.plain_subject(call, "x"), chains.subject(call, "y")[0]
    mine, theirs = (chains.other_rows(side.kind).columns for side in (left, right))
    by = files.fixed_options(t, call, "by").get("by")
    by = [by] if isinstance(by, str) else by or [n for n in mine or () if n in (theirs or ())]
    if not by or not isinstance(by, list):
        raise UntranslatableError(f"{call.name}() needs `by` to name columns that both tables have")
    columns = None
    if mine and theirs and not (set(mine) & set(theirs)) - set(by):
        added = {n: Kind(k.form, k.element) for n, k in theirs.items() if n not in by}
        keys = {n: mine[n].joined(theirs[n]) for n in by if n in mine and n in theirs}
        columns = {**mine, **keys, **added}
    how = call.name.removesuffix("_join")
    code = chained(left.code, "pipe", expression("r.join"), right.code, by, how)
    return Value(code, kinds.table(columns, left.kind.name))
