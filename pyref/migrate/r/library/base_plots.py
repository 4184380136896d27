"""Base R's plots, as pyplot's."""

import ast
from collections.abc import Callable

from pyref.migrate.r import chains, kinds, styles
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import NOTHING, Element, Form, Value
from pyref.migrate.r.leaving import leave_out, require_inert
from pyref.migrate.r.registry import LeftOutError, function, statement
from pyref.migrate.r.styles import draw
from pyref.migrate.r.translator import Translator, described
from pyref.migrate.r.trees import called, operands
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call, Node

Style = dict[str, Node]
Painter = Callable[[Translator, Arguments, Style], None]
_MARKS: dict[str, dict[str, object]] = {
    "b": {"marker": "o"},
    "o": {"marker": "o"},
    "n": {"visible": False},
}
_ADDITIONS = ("lines", "points", "abline", "legend", "grid", "title", "text")


def _plot(names: str, signature: str) -> Callable[[Painter], Painter]:
    """Declares a plot. It is drawn only as a statement, as R's also gives a value, and ours not."""

    def as_statement(t: Translator, call: Call, is_result: bool) -> None:
        t.state["plot"] = call.function
        t.state["has axes"] = t.state.get("has axes") and called(call) in _ADDITIONS
        draws = t.draws
        try:
            with t.collecting() as code:
                t.finish(t.value(call), is_result=is_result, is_printed=t.is_printing)
        except UntranslatableError as error:
            t.state["has axes"] = t.state["has axes"] and called(call) in _ADDITIONS
            if t.draws > draws:
                raise
            leave_out(t, call, f"this plot is not drawn: {error}")
        t.emit(code)

    def declare(painter: Painter) -> Painter:
        def as_function(t: Translator, call: Arguments) -> Value:
            if t.state.get("plot") is not call.source.function:
                leave_out(t, call.source, f"the value of {call.name}() has no translation")
            if call.name in _ADDITIONS and not t.state["has axes"]:
                leave_out(t, call.source, "it adds to a plot that is not drawn here")
            style = {name: node for name, node in call.dots if name and node}
            require_inert(t, "a plot's style has no translation", *(n for _, n in call.dots if n))
            painter(t, call, style)
            t.state["has axes"] = call.name != "pairs"
            return NOTHING

        statement(names)(as_statement)
        function(names, signature)(as_function)
        return painter

    return declare


def _numbers(value: Value, *, may_be_unknown: bool = True) -> ast.expr:
    kind = value.kind
    is_flat = (
        kind.form in (Form.SCALAR, Form.VECTOR, Form.NAMED) and kind.element is not Element.TEXT
    )
    is_unsure = kind.form in (Form.UNKNOWN, Form.MATRIX) and may_be_unknown
    if not (is_flat or is_unsure):
        raise UntranslatableError(f"its data is {described(kind)}")
    return value.loose if is_flat else invoke("r.plotted", value.code)


def _sides(t: Translator, formula: Node, data: Node | None) -> list[Value]:
    """The right and the left of `y ~ x`."""
    sides = operands(formula)[::-1]
    if len(sides) != 2 or called(sides[0]) in ("+", "|", "*", ":"):
        raise UntranslatableError("its formula is not of the form y ~ x")
    table = t.named(t.value(data), "table") if data else Value(ast.Constant(None), kinds.table({}))
    with t.columns_of(table):
        return [t.value(side) for side in sides]


def _finish(t: Translator, style: Style, x: str | None = None, y: str | None = None) -> None:
    styles.label(t, "plt.title", style.get("main"))
    for axis, default in (("x", x), ("y", y)):
        styles.label(t, f"plt.{axis}label", style.get(f"{axis}lab"), default)
        if limits := styles.optional(t, style.get(f"{axis}lim")):
            draw(t, f"plt.{axis}lim", limits.loose)
        if axis in str(styles.fixed(t, style.get("log")) or ""):
            draw(t, f"plt.{axis}scale", "log")


def _begin(t: Translator, style: Style) -> None:
    if not styles.fixed(t, style.get("add")):
        draw(t, "r.new_plot")


@_plot("plot lines points", "x y ...")
def plot(t: Translator, call: Arguments, style: Style) -> None:
    first = call.node("x")
    captions = [styles.caption(first), "y" in call and styles.caption(call.node("y"))]
    shape = styles.fixed(t, style.get("type")) or ("l" if call.name == "lines" else "p")
    if called(first) == "~":
        data = style.get("data") or (call.node("y") if "y" in call else None)
        pair = list(map(_numbers, _sides(t, first, data)))
        captions = list(map(styles.caption, operands(first)[::-1]))
    elif "y" in call:
        pair = [_numbers(call.value("x")), _numbers(call.value("y"))]
    elif call.value("x").kind.name == "density":
        pair, shape, captions = [ast.Starred(call.value("x").code)], "l", [None, "Density"]
    elif call.value("x").kind.form is Form.TABLE and call.name == "plot":
        draw(t, "r.plot_pairs", call.value("x").code)
        return
    else:
        y = _numbers(t.named(call.value("x"), "values"), may_be_unknown=False)
        pair, captions = [expression("range(1, np.size(y) + 1)", y=y), y], ["Index", captions[0]]
    if call.name == "plot":
        draw(t, "r.new_plot")
    if shape == "p":
        draw(t, "plt.scatter", *pair, s=15, c=styles.color(t, style.get("col")) or "black")
    else:
        draw(t, "plt.plot", *pair, **styles.line(t, style), **_MARKS.get(shape, {}))
    if call.name == "plot":
        _finish(t, style, *(each or None for each in captions))


@function("density", "x na.rm")
def density(t: Translator, call: Arguments) -> Value:
    call.ignore("na.rm")
    return Value(invoke("r.density_curve", _numbers(call.value("x"))), kinds.model("density"))


@_plot("hist", "x breaks ...")
def hist(t: Translator, call: Arguments, style: Style) -> None:
    x = _numbers(call.value("x"))
    breaks = styles.optional(t, call.node("breaks")) if "breaks" in call else None
    bins = breaks.loose if breaks and breaks.kind.element is Element.NUMBER else "sturges"
    if breaks and breaks.kind.form is Form.SCALAR and not breaks.kind.is_whole:
        bins = "sturges"
    is_density = styles.fixed(t, style.get("freq")) is False or any(
        styles.fixed(t, style.get(name)) for name in ("prob", "probability")
    )
    fill = styles.color(t, style.get("col"), is_single=True) or "lightgray"
    _begin(t, style)
    options = {"density": True} if is_density else {}
    draw(t, "plt.hist", x, bins=bins, color=fill, edgecolor="black", **options)
    _finish(t, style, styles.caption(call.node("x")), "Density" if is_density else "Frequency")


@_plot("barplot", "height ...")
def barplot(t: Translator, call: Arguments, style: Style) -> None:
    heights = t.named(call.value("height"), "heights")
    values = _numbers(heights, may_be_unknown=False)
    names = styles.optional(t, style.get("names.arg") or style.get("names"))
    labels = names.loose if names else None
    if not names and heights.kind.form is Form.NAMED:
        labels = expression("x.index", x=heights.code)
    _begin(t, style)
    draw(
        t,
        "plt.barh" if styles.fixed(t, style.get("horiz")) else "plt.bar",
        expression("range(len(x))", x=values),
        values,
        **styles.present(tick_label=labels),
        color=styles.color(t, style.get("col")) or "gray",
        edgecolor="black",
    )
    _finish(t, style)


@_plot("boxplot", "x data ...")
def boxplot(t: Translator, call: Arguments, style: Style) -> None:
    first, captions = call.node("x"), []
    if called(first) == "~":
        groups, values = _sides(t, first, call.node("data") if "data" in call else None)
        parts = [_numbers(values), groups.loose]
        captions = list(map(styles.caption, operands(first)[::-1]))
    elif "data" in call:
        raise UntranslatableError("it has several vectors")
    else:
        x = call.value("x")
        parts = [x.code if x.kind.form in (Form.TABLE, Form.MATRIX, Form.UNKNOWN) else _numbers(x)]
    _begin(t, style)
    draw(t, "r.plot_boxes", *parts)
    _finish(t, style, *captions)


@_plot("pairs", "x ...")
def pairs(t: Translator, call: Arguments, style: Style) -> None:
    x = call.value("x")
    table = x if x.kind.form is Form.MATRIX else chains.ungrouped(x)[0]
    draw(t, "r.plot_pairs", table.code, **styles.present(color=styles.color(t, style.get("col"))))


@_plot("corrplot", "corr method ...")
def corrplot(t: Translator, call: Arguments, style: Style) -> None:
    method = styles.fixed(t, call.node("method")) if "method" in call else None
    if styles.fixed(t, style.get("is.corr")) is False:
        raise UntranslatableError("its values are not correlations")
    correlations(t, call.value("corr"), style, method == "number" or "addCoef.col" in style)


def correlations(t: Translator, matrix: Value, style: Style, has_numbers: bool) -> None:
    if matrix.kind.form not in (Form.MATRIX, Form.UNKNOWN):
        raise UntranslatableError(f"its data is {described(matrix.kind)}")
    options = styles.present(part=styles.fixed(t, style.get("type")), numbers=has_numbers or None)
    draw(t, "r.plot_correlations", matrix.code, **options)
    styles.label(t, "plt.title", style.get("title") or style.get("main"))


@_plot("abline", "a b h v ...")
def abline(t: Translator, call: Arguments, style: Style) -> None:
    if "a" in call:
        if "b" not in call:
            raise UntranslatableError("its line comes from a model")
        a, b = (_numbers(call.value(name), may_be_unknown=False) for name in "ab")
        draw(t, "r.plot_line", a, b, **styles.line(t, style))
    for name in filter(call.__contains__, "hv"):
        if call.value(name).kind.form is not Form.SCALAR:
            raise UntranslatableError("it has several lines")
        draw(t, f"plt.ax{name}line", call.value(name).code, **styles.line(t, style))


@_plot("grid", "...")
def grid(t: Translator, call: Arguments, style: Style) -> None:
    color = styles.color(t, style.get("col"), is_single=True) or "lightgray"
    draw(t, "plt.grid", color=color, linestyle="dotted")


@_plot("title", "main ...")
def title(t: Translator, call: Arguments, style: Style) -> None:
    _finish(t, style | ({"main": call.node("main")} if "main" in call else {}))


@_plot("text", "...")
def text(t: Translator, call: Arguments, style: Style) -> None:
    raise UntranslatableError("text within a plot has no translation")


@_plot("legend", "x y legend ...")
def legend(t: Translator, call: Arguments, style: Style) -> None:
    call.ignore("x", *["y"] * ("legend" in call))
    labels = call.value("legend" if "legend" in call else "y")
    colors = styles.color(t, style.get("col") or style.get("fill")) or "black"
    draw(t, "r.plot_legend", labels.loose, colors)


@statement("par")
def par(t: Translator, call: Call, is_result: bool) -> None:
    shapes = [node for name, node in call.arguments if name in ("mfrow", "mfcol") and node]
    require_inert(t, "par() has no translation", *operands(call))
    if not shapes or not (shape := styles.optional(t, shapes[0])):
        raise LeftOutError("it sets only the look of plots")
    draw(t, "r.set_panels", shape.loose)


@function("par")
def old_par(t: Translator, call: Arguments) -> Value:
    leave_out(t, call.source, "it sets only the look of plots")


@function("png jpeg tiff bmp svg pdf", "filename ...")
def open_device(t: Translator, call: Arguments) -> Value:
    call.ignore("...")
    default = "Rplots.pdf" if call.name == "pdf" else f"Rplot001.{call.name}"
    file = call.value("filename").code if "filename" in call else default
    draw(t, "r.open_device", file)
    return NOTHING


@function("dev.off", "which")
def close_device(t: Translator, call: Arguments) -> Value:
    call.ignore("which")
    draw(t, "r.close_device")
    return NOTHING
