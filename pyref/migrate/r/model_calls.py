"""What the translations of modelling calls share."""

import ast
from collections.abc import Collection, Iterable, Sequence

from pyref.core.r_arguments import is_without_effect, python_spelling
from pyref.migrate.r import trees
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import Given
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import Piece, expression, literal
from pyref.syntax.r.nodes import Argument, Call, Constant, Name, Node

Keywords = dict[str, Piece]

_NA_ACTIONS = ("na.omit", "na.fail", "na.pass", "na.rpart", "na.roughfix")


def invoked(function: str | ast.expr, arguments: Sequence[Piece], keywords: Keywords) -> ast.expr:
    head = expression(function) if isinstance(function, str) else function
    named = [ast.keyword(name, literal(value)) for name, value in keywords.items()]
    return ast.Call(head, [literal(each) for each in arguments], named)


def dictionary(items: Keywords) -> ast.expr:
    return ast.Dict([literal(key) for key in items], [literal(value) for value in items.values()])


def setting(value: Value) -> ast.expr:
    """An argument of a model, for which a vector of one element must be that element."""
    if value.kind.form in (Form.SCALAR, Form.NULL):
        return value.code
    if isinstance(value.kind.constant, tuple):
        items = [literal(each) for each in value.kind.constant]
        return items[0] if len(items) == 1 else ast.List(items)
    match value.loose:
        case ast.Subscript(ast.Call(ast.Attribute(ast.Name("r"), "best_tune"), [fit]), name):
            return expression("fit.best_tune[name]", fit=fit, name=name)
    return expression("r.setting(x)", x=value.code)


def settings(call: Arguments, names: str) -> Keywords:
    """Those of these arguments that are given and not NULL, in pyref's spelling."""
    found = ((name, call.get(name)) for name in names.split())
    return {python_spelling(name): setting(value) for name, value in found if value}


def passed_on(
    t: Translator, owner: str, dots: Iterable[Argument], known: Collection[str]
) -> Keywords:
    """The dots that a model takes, of which `known` lists R's names."""
    found: Keywords = {}
    for name, node in dots:
        if node is None:
            continue
        if name is None:
            raise UntranslatableError(f"an argument of {owner} has no name")
        if is_without_effect(name) and not t.has_effects(node):
            continue
        value = t.value(node)
        if is_without_effect(name, value.kind.constant) and not t.has_effects(node):
            continue
        keyword = python_spelling(name) if name != "C" else name
        if name not in known or keyword in found:
            raise UntranslatableError(f"pyref does not have the argument `{name}` of {owner}")
        found[keyword] = setting(value)
    return found


def rematched(t: Translator, call: Arguments, signature: str, source: Call) -> Arguments:
    """The call under the signature of the method that R picks. Its reader must check it."""
    _ = call.dots
    return Arguments(t, call.name, signature.split(), source)


def with_first_translated(t: Translator, call: Call, names: Sequence[str]) -> tuple[Call, Kind]:
    """R picks a method by the first argument, which must then not be translated again."""
    given = [each.name for each in call.arguments]
    at = next((given.index(name) for name in (*names, None) if name in given), None)
    if at is None or (node := call.arguments[at].value) is None:
        raise UntranslatableError(f"{trees.called(call)}() is given no formula or predictors")
    value, arguments = t.value(node), list(call.arguments)
    arguments[at] = Argument(given[at], Given(node.line, node.end_line, value, node))
    return Call(call.line, call.end_line, call.function, tuple(arguments)), value.kind


def uses_formula(call: Call, first: Kind) -> bool:
    is_named = any(name in ("data", "form", "formula") for name, _ in call.arguments)
    return is_named or first.form is Form.FORMULA


def refuse_draws(t: Translator, call: Arguments, *but: str) -> None:
    """R's modelling functions evaluate some arguments twice, and others late."""
    for name, node in call.source.arguments:
        if node and name not in but and t.may_draw(node):
            raise UntranslatableError(f"an argument of {call.name}() draws; assign it first")


def na_action(call: Arguments, default: str) -> str:
    if "na.action" not in call:
        return default
    name = function_name(call.node("na.action"))
    if name not in _NA_ACTIONS:
        raise UntranslatableError(f"pyref does not have the na.action {name}")
    return name.removeprefix("na.")


def function_name(node: Node) -> str | None:
    """As in `f`, `"f"` or `package::f`."""
    return trees.word(trees.operands(node)[-1] if trees.called(node) == "::" else node)


def inline_call(node: Node, *functions: str) -> Call:
    if not isinstance(node, Call) or trees.called(node) not in functions:
        raise UntranslatableError(f"this argument must be written in place, as {functions[0]}(...)")
    return node


def is_na(node: Node) -> bool:
    return isinstance(node, Constant) and node.value is None


def is_plain(table: Kind) -> bool:
    """A table that is known to hold no gap and no text."""
    columns = table.columns if table.form is Form.TABLE else None
    return bool(columns) and all(
        column.is_complete and (column.form is Form.FACTOR or column.element is Element.NUMBER)
        for column in (columns or {}).values()
    )


def require_numeric_target(target: Kind | None) -> None:
    if target and (target.form is Form.FACTOR or target.element is Element.TEXT):
        raise UntranslatableError("the target is categorical, and pyref does regression only")


def mentions(t: Translator, *words: str) -> bool:
    """Whether any of these is a name or a string anywhere in the script."""
    if "words" not in t.state:
        nodes = (each for top in t.program.statements for each in trees.walk(top))
        t.state["words"] = {trees.word(each) for each in nodes if isinstance(each, Name | Constant)}
    return not t.state["words"].isdisjoint(words)
