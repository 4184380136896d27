"""The common plots, as matplotlib. Any other is left out, since it changes no number."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass

from pyref.migrate.matlab.calls import COMMANDS, Call, LeftOutError
from pyref.migrate.matlab.kinds import UNKNOWN, Value, called, made
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import Piece, statements
from pyref.syntax.matlab import nodes as m

_STYLE = re.compile(r"(--|-\.|[-:]|[.o+*xsd^v<>ph]|[rgbcmykw]){1,3}")
_PROPERTIES = {name: name for name in ("linewidth", "markersize", "linestyle", "marker")}
_PROPERTIES |= {"displayname": "label"}
_COLOURS = ("color", "markerfacecolor", "markeredgecolor")
_OTHERS = (
    "view set gca gcf axes box drawnow colorbar colormap shading text annotation line fill area "
    "surf mesh contour contourf plot3 scatter3 imagesc heatmap boxplot errorbar stairs stem pie "
    "zlabel sgtitle suptitle xticks yticks xticklabels yticklabels xtickangle xline yline refline "
    "lsline saveas print savefig exportgraphics tiledlayout nexttile yyaxis barh qqplot "
    "jet parula gray hot animatedline addpoints gscatter plotmatrix normplot rcoplot "
    "plotperform plottrainstate ploterrhist plotregression plotfit"
)

Drawer = Callable[[Call], list[ast.stmt]]
GRAPHICS: set[str] = set()


@dataclass
class Canvas:
    """The state of the current axes, followed in the order written."""

    is_used: bool = False
    is_held: bool = False
    is_drawn: bool = False


def _graphic(names: str) -> Callable[[Drawer], Drawer]:
    def register(drawer: Drawer) -> Drawer:
        def drawn(call: Call) -> list[ast.stmt]:
            try:
                lines = drawer(call)
            except UntranslatableError as reason:
                raise LeftOutError(f"it only draws, and {reason}") from None
            call.translator.canvas.is_used = True
            return lines

        GRAPHICS.update(names.split())
        COMMANDS.update(dict.fromkeys(names.split(), drawn))
        return drawer

    return register


def _plt(name: str, *given: Value | Piece, **named: Value | Piece) -> list[ast.stmt]:
    return [ast.Expr(called(f"plt.{name}", UNKNOWN, *given, **named).code)]


def _fresh(call: Call) -> list[ast.stmt]:
    """Without `hold on`, a plot replaces the one before."""
    canvas = call.translator.canvas
    must_clear, canvas.is_drawn = canvas.is_drawn and not canvas.is_held, True
    return _plt("cla") if must_clear else []


def _data(call: Call, start: int = 0) -> list[Value]:
    """The arguments up to the next text."""
    found = []
    for position in range(start, len(call.nodes)):
        if call.word(position) is not None:
            break
        found.append(call.value(position))
        if not (found[-1].kind.is_numeric or found[-1].kind.type is None):
            raise call.refusal(f"for a {found[-1].kind.type}")
    return found


def _points(data: list[Value]) -> ast.expr:
    return ast.Starred(called("ml.xy", UNKNOWN, *data).code)


def _series(value: Value) -> Value:
    return called("ml.series", UNKNOWN, value)


@_graphic(_OTHERS)
def _other(call: Call) -> list[ast.stmt]:
    raise UntranslatableError(f"{call.name} has no translation")


@_graphic("figure clf subplot")
def _figure(call: Call) -> list[ast.stmt]:
    numbers = _data(call)
    if not all(each.kind.is_int for each in numbers) or (call.name == "subplot" and not numbers):
        raise call.refusal()
    call.translator.canvas = Canvas()
    return _plt(call.name, *numbers)


@_graphic("hold")
def _hold(call: Call) -> list[ast.stmt]:
    call.translator.canvas.is_held = m.Text("off") not in call.nodes
    raise LeftOutError("matplotlib keeps what is drawn")


@_graphic("plot semilogx semilogy loglog")
def _plot(call: Call) -> list[ast.stmt]:
    at, given, named = 0, list[Value | Piece](), dict[str, Value]()
    while data := _data(call, at)[:2]:
        at += len(data)
        given.append(_points(data))
        if _STYLE.fullmatch(style := call.word(at) or ""):
            given.append(style)
            at += 1
    if not given:
        raise call.refusal()
    for position in range(at, len(call.nodes) - 1, 2):
        name, value = (call.word(position) or "").lower(), call.value(position + 1)
        if name in _COLOURS and value.kind.is_array:
            named[name] = _series(value)
        elif name == "marker" and not _STYLE.fullmatch(str(value.kind.constant)):
            continue
        elif name in _PROPERTIES or (name in _COLOURS and value.kind.constant != "auto"):
            named[_PROPERTIES.get(name, name)] = value
    return _fresh(call) + _plt(call.name, *given, **named)


@_graphic("scatter bar")
def _marks(call: Call) -> list[ast.stmt]:
    if not (data := _data(call)):
        raise call.refusal()
    if call.name == "bar":
        bars = called("ml.bar", UNKNOWN, made("plt.gca()"), *data[:2])
        return [*_fresh(call), ast.Expr(bars.code)]
    return _fresh(call) + _plt("scatter", _points(data[:2]))


@_graphic("histogram hist")
def _histogram(call: Call) -> list[ast.stmt]:
    if not (data := _data(call)):
        raise call.refusal()
    bins = {"bins": data[1]} if data[1:] and data[1].kind.is_int else {}
    return _fresh(call) + _plt("hist", _series(data[0]), **bins)


@_graphic("title xlabel ylabel")
def _label(call: Call) -> list[ast.stmt]:
    call.expect(1, 99)
    text = call.value(0)
    return _plt(call.name, text if text.kind.type == "text" else called("ml.lines", UNKNOWN, text))


@_graphic("legend")
def _legend(call: Call) -> list[ast.stmt]:
    labels: list[ast.expr] = []
    for position in range(len(call.nodes)):
        word = (call.word(position) or "").lower()
        if word in ("location", "fontsize", "orientation", "interpreter", "show"):
            break
        if word in ("off", "boxoff") or (value := call.value(position)).kind.type not in (
            "text",
            "cell",
        ):
            raise call.refusal()
        is_cell = value.kind.type == "cell"
        labels.append(ast.Starred(made("ml.as_list(a)", a=value).code) if is_cell else value.code)
    return _plt("legend", *([ast.List(labels)] if labels else []))


@_graphic("grid")
def _grid(call: Call) -> list[ast.stmt]:
    return _plt("grid", m.Text("off") not in call.nodes)


@_graphic("xlim ylim axis")
def _limits(call: Call) -> list[ast.stmt]:
    call.expect(1)
    if call.name == "axis" and call.word(0) in ("equal", "square", "tight", "on", "off"):
        return _plt("axis", call.word(0))
    if not (data := _data(call)):
        raise call.refusal()
    return statements("ml.set_limits(plt.gca(), name, a)", name=call.name, a=data[0].code)
