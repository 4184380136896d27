"""ggplot's common layers, as pyplot's. A chart is drawn where it is built, from all its layers."""

import ast
from collections.abc import Callable
from typing import Any

from pyref.migrate import writing
from pyref.migrate.r import chains, kinds, styles, trees
from pyref.migrate.r.arguments import Arguments, matched
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import NOTHING, Element, Form, Value
from pyref.migrate.r.leaving import leave_out, picture, require_inert
from pyref.migrate.r.library.base_plots import correlations
from pyref.migrate.r.registry import LeftOutError, function, method
from pyref.migrate.r.styles import draw
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call, Node

Nodes = dict[str, Node]
_CHART = Value(expression("plt.gcf()"), kinds.model("ggplot"))
_LABELS = {"title": "plt.title", "x": "plt.xlabel", "y": "plt.ylabel"}
_LABELLERS = {"ggtitle": "title", "xlab": "x", "ylab": "y"}
_OF_LOOKS = ("theme", "guides", "scale_fill_", "scale_color_", "scale_colour_")
_AXES = {
    "scale_x_log10": "plt.xscale('log')",
    "scale_y_log10": "plt.yscale('log')",
    "coord_equal": "plt.gca().set_aspect('equal')",
    "coord_fixed": "plt.gca().set_aspect('equal')",
}
_RULES = {"geom_hline": ("plt.axhline", "yintercept"), "geom_vline": ("plt.axvline", "xintercept")}


def _layers(t: Translator, call: Call) -> list[Node]:
    """What is added to this call with `+`."""
    if "layers" not in t.state:
        found = t.state["layers"] = {}
        for node in (each for top in t.program.statements for each in trees.walk(top)):
            added: list[Node] = []
            while called(node) == "+" and len(operands(node)) == 2:
                node, layer = operands(node)
                added.insert(0, layer)
            node = operands(node)[1] if called(node) == "%>%" else node
            if added:  # the longest chain is met first
                found.setdefault(id(getattr(node, "function", node)), added)
    return t.state["layers"].get(id(call.function), [])


def _chart(t: Translator, call: Arguments, paint: Callable[[list[Node]], None]) -> Value:
    layers = _layers(t, call.source)
    require_inert(t, "this plot has no translation", *operands(call.source), *layers)
    call.ignore("data", "mapping", "corr", "...")
    t.state["has axes"] = False
    try:
        with t.collecting() as code:
            paint(layers)
        t.emit(code)
    except (UntranslatableError, LeftOutError) as error:
        return picture(t, f"this plot is not drawn: {error}")
    t.state.setdefault("drawn layers", set()).update(map(id, layers))
    t.state["last chart"] = t.line
    return _CHART


@function("ggplot", "data mapping ...")
def ggplot(t: Translator, call: Arguments) -> Value:
    def paint(layers: list[Node]) -> None:
        nodes = {name: call.node(name) for name in ("data", "mapping") if name in call}
        table, mapping = _table(t, nodes.get("data")), _mapping(nodes.get("mapping"))
        for layer in layers:
            mapping |= _mapping(layer) if called(layer) == "aes" else {}
        facets = [layer for layer in layers if called(layer) == "facet_wrap"]
        rows = Value(ast.Name(t.names.own("panel")), table.kind) if facets else table
        captions: Nodes = {}
        with t.collecting() as code:
            for layer in layers:
                if (called(layer) or "").startswith("geom_") and isinstance(layer, Call):
                    captions = _geometry(t, layer, rows, mapping) | captions
            _decorate(t, [each for each in layers if each not in facets], captions, bool(facets))
        if facets:
            panels = invoke("r.facets", table.code, _facet(facets[-1], table))
            t.emit([ast.For(rows.code, panels, code or [ast.Pass()], [])])
        else:
            draw(t, "r.new_plot", whole_page=True)
            t.emit(code)

    return _chart(t, call, paint)


@function("ggcorrplot", "corr ...")
def ggcorrplot(t: Translator, call: Arguments) -> Value:
    def paint(layers: list[Node]) -> None:
        style = {name: node for name, node in call.dots if name and node}
        correlations(t, call.value("corr"), style, bool(styles.fixed(t, style.get("lab"))))
        if any((called(layer) or "").startswith("geom_") for layer in layers):
            raise UntranslatableError("it has further layers")
        _decorate(t, layers, {})

    return _chart(t, call, paint)


def _facet(layer: Node, table: Value) -> str:
    names = [trees.word(each) for first in operands(layer)[:1] for each in operands(first)]
    if len(names) != 1 or not names[0] or names[0] not in (table.kind.columns or names):
        raise UntranslatableError("its panels are not those of one column")
    return names[0]


def _table(t: Translator, node: Node | None) -> Value:
    if node is None:
        return Value(ast.Constant(None), kinds.table({}))
    return t.named(chains.ungrouped(t.value(node))[0], "plotted")


def _mapping(node: Node | None) -> Nodes:
    if node is None:
        return {}
    if called(node) != "aes" or not isinstance(node, Call):
        raise UntranslatableError("its mapping is not written out as aes(...)")
    axes, rest = matched("aes", ["x", "y", "..."], node.arguments)
    spelling = {"col": "color", "colour": "color"}
    return axes | {spelling.get(name or "", name or ""): each for name, each in rest if each}


def _decorate(t: Translator, layers: list[Node], captions: Nodes, is_panel: bool = False) -> None:
    labels: Nodes = {}
    for layer in layers:
        name, parts = called(layer) or "a stored layer", operands(layer)
        if name == "labs" and isinstance(layer, Call):
            labels |= {key: node for key, node in layer.arguments if key and node}
        elif name in _LABELLERS and parts:
            labels[_LABELLERS[name]] = parts[0]
        elif name in ("xlim", "ylim"):
            draw(t, f"plt.{name}", *(t.value(part).loose for part in parts))
        elif name in _AXES:
            t.emit(writing.statements(_AXES[name]))
        elif not name.startswith((*_OF_LOOKS, "geom_", "aes")):
            raise UntranslatableError(f"{name} has no translation")
    for key, setter in _LABELS.items():
        setter = "plt.suptitle" if is_panel and key == "title" else setter
        styles.label(t, setter, labels.get(key), styles.caption(captions.get(key)))


def _geometry(t: Translator, layer: Call, table: Value, mapping: Nodes) -> Nodes:
    """Draws one layer, and gives its mapping."""
    name = called(layer) or ""
    own, rest = matched(name, ["mapping", "data", "..."], layer.arguments)
    style = {key: node for key, node in rest if key and node}
    table = _table(t, own["data"]) if "data" in own else table
    if name == "geom_abline" or name in _RULES:
        with t.columns_of(table):
            _rule(t, name, style | _mapping(own.get("mapping")))
        return {}
    mapping = mapping | _mapping(own.get("mapping"))
    with t.columns_of(table):
        values = {key: t.value(node) for key, node in mapping.items()}
    stat = styles.fixed(t, style.get("stat"))
    name = "geom_col" if (name, stat) == ("geom_bar", "identity") else name
    series = values.pop("color", None) if name in ("geom_point", "geom_line") else None
    if name == "geom_boxplot":
        values.pop("fill", None)
    if stat not in (None, "identity", "count") or set(values) - {"x", "y"}:
        raise UntranslatableError(f"{name} with this mapping or statistic has no translation")
    data = [values[axis].loose for axis in "xy" if axis in values]
    fill = styles.color(t, style.get("fill"), is_single=True) or "dimgray"
    look: dict[str, Any] = styles.present(alpha=styles.fixed(t, style.get("alpha")))
    line = styles.line(t, style)
    has_heights = "y" not in values or values["y"].kind.element is Element.NUMBER
    match name, "".join(axis for axis in "xy" if axis in values):
        case "geom_point" | "geom_line", "xy" if series or name == "geom_line":
            look |= {"by": series.loose} if series else line
            draw(t, "r.plot_series", *data, joined=name == "geom_line", **look)
        case "geom_point", "xy":
            draw(t, "plt.scatter", *data, s=15, color=line["color"], **look)
        case "geom_histogram", "x" if "binwidth" not in style:
            bins = styles.fixed(t, style.get("bins")) or 30
            draw(t, "plt.hist", *data, bins=bins, color=fill, edgecolor=line["color"], **look)
        case "geom_histogram", "x":
            edges = invoke("r.bin_edges", *data, t.value(style["binwidth"]).code)
            draw(t, "plt.hist", *data, bins=edges, color=fill, edgecolor=line["color"], **look)
        case "geom_density", "x":
            draw(t, "plt.plot", ast.Starred(invoke("r.density_curve", *data)), **line)
        case ("geom_bar", "x") | ("geom_col", "xy") if has_heights:
            draw(t, "r.plot_bars", *data, color=fill)
        case "geom_boxplot", "y" | "xy" if has_heights:
            draw(t, "r.plot_boxes", *data[::-1])
        case "geom_smooth", "xy" if _is_straight(style):
            draw(t, "r.plot_trend", *data, **line)
        case _:
            raise UntranslatableError(f"{name} has no translation in this form")
    return mapping


def _is_straight(style: Nodes) -> bool:
    terms = list(map(trees.word, operands(style.get("formula")))) or ["y", "x"]
    return trees.word(style.get("method")) == "lm" and terms == ["y", "x"]


def _rule(t: Translator, name: str, style: Nodes) -> None:
    def number(key: str, default: int | None = None) -> Any:
        value = t.value(style[key]) if key in style else None
        if (value is None and default is None) or (value and value.kind.form is not Form.SCALAR):
            raise UntranslatableError(f"{name} needs one number as `{key}`")
        return value.code if value else ast.Constant(default)

    if name in _RULES:
        draw(t, _RULES[name][0], number(_RULES[name][1]), **styles.line(t, style))
    else:
        draw(t, "r.plot_line", number("intercept", 0), number("slope", 1), **styles.line(t, style))


@method("+ / |", "ggplot", "x y")
def add_layer(t: Translator, call: Arguments) -> Value:
    chart, layer = call.value("x"), call.node("y")
    if id(layer) in t.state["drawn layers"]:
        return chart
    reason = "a plot that is extended or combined later is not drawn again"
    require_inert(t, reason, layer)
    return picture(t, reason)


@method("print plot", "ggplot", "x ...")
def show(t: Translator, call: Arguments) -> Value:
    call.ignore("...")
    if isinstance(chart := call.value("x").code, ast.Name):
        draw(t, "r.show_figure", chart)
    return NOTHING


@function("ggsave", "filename plot ...")
def ggsave(t: Translator, call: Arguments) -> Value:
    call.ignore("...")
    chart = call.get("plot")
    last_left_out = max(t.state.get("pictures", [0]))
    if chart.kind.name != "ggplot" if chart else t.state.get("last chart", 0) <= last_left_out:
        leave_out(t, call.source, "the plot that it saves is not drawn")
    draw(t, "r.save_plot", call.value("filename").code, *([chart.code] if chart else []))
    return NOTHING
