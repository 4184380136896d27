"""R's colours, lines and labels as matplotlib's. A style that cannot be had is dropped."""

import ast
from collections.abc import Mapping
from typing import Any

from pyref import r
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import Element, Form, Value
from pyref.migrate.r.leaving import require_inert
from pyref.migrate.r.registry import LeftOutError
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import Given, called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.r.nodes import Name, Node

_LINES = {1: "solid", 2: "dashed", 3: "dotted", 4: "dashdot", 5: "dashed", 6: "dashdot"}
_LINE_NAMES = {"solid": 1, "dashed": 2, "dotted": 3, "dotdash": 4, "longdash": 5, "twodash": 6}


def draw(t: Translator, function: str, /, *arguments: Any, **named: Any) -> None:
    t.emit([ast.Expr(invoke(function, *arguments, **named))])


def optional(t: Translator, node: Node | None) -> Value | None:
    if node is None:
        return None
    require_inert(t, "a plot's style has no translation", node)
    try:
        with t.inline():
            value = t.value(node)
    except (UntranslatableError, LeftOutError):
        return None
    return None if value.kind.form in (Form.NULL, Form.MODEL) else value


def color(t: Translator, node: Node | None, *, is_single: bool = False) -> Any:
    if (value := optional(t, node)) is None:
        return None
    if (fixed := value.kind.constant) is not None:
        return r.colors(fixed[0] if is_single and isinstance(fixed, tuple) else fixed)
    if is_single and value.kind.form is not Form.SCALAR:
        return None
    return invoke("r.colors", value.code)


def line_style(fixed: Any) -> str | None:
    return _LINES.get(_LINE_NAMES.get(fixed, fixed))


def fixed(t: Translator, node: Node | None) -> Any:
    value = optional(t, node)
    return value and value.kind.constant


def line(t: Translator, given: Mapping[str, Node]) -> dict[str, Any]:
    """The style of a line, from the arguments of base R or of ggplot."""

    def first(*names: str) -> Node | None:
        return next((given[name] for name in names if name in given), None)

    width = fixed(t, first("lwd", "linewidth", "size"))
    return present(
        color=color(t, first("col", "color", "colour"), is_single=True) or "black",
        linestyle=line_style(fixed(t, first("lty", "linetype"))),
        linewidth=width if isinstance(width, int | float) else None,
    )


def present(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def caption(node: Node | None) -> str | None:
    """What R would write on an axis, where that is a name or a column."""
    node = node.original if isinstance(node, Given) else node
    if called(node) == "$":
        return word(operands(node)[1])
    return node.text if isinstance(node, Name) else None


def label(t: Translator, function: str, node: Node | None, default: str | None = None) -> None:
    value = optional(t, node)
    if value and (value.kind.form is Form.SCALAR or value.kind.element is not Element.NUMBER):
        is_one = value.kind.form is Form.SCALAR
        draw(t, function, value.code if is_one else invoke("r.caption", value.code))
    elif default and node is None:
        draw(t, function, default)
