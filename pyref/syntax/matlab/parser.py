"""From tree-sitter's tree to ours."""

import re
from collections.abc import Iterator
from typing import Any

from pyref.core.errors import InputError, require_extra
from pyref.syntax.matlab import nodes as m
from pyref.syntax.matlab.precedence import grouped

MOST_CHARACTERS = 2_000_000
MOST_DEPTH = 100

_OPERATIONS = {"binary", "boolean", "comparison", "not", "postfix", "unary"}
_FLATTENED = {f"{kind}_operator" for kind in _OPERATIONS} | {"range"}
_IGNORED = ("comment", "line_continuation")


def parse(text: str) -> m.Block:
    """The statements of a file. An `InputError` names the line of the first fault."""
    require_extra("tree_sitter_matlab", "migrate")
    import tree_sitter
    import tree_sitter_matlab

    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The script is longer than the limit of {MOST_CHARACTERS:,} characters.")
    source = (re.sub(r"\r\n?", "\n", text) + "\n").encode(errors="replace")
    tree = tree_sitter.Parser(tree_sitter.Language(tree_sitter_matlab.language())).parse(source)
    _check(tree.root_node)
    return tuple(_block(tree.root_node))


def _check(root: Any) -> None:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MOST_DEPTH:
            raise _fault(node, f"the code is nested deeper than the limit of {MOST_DEPTH}")
        children = node.children
        if node.is_missing or (node.is_error and not any(each.has_error for each in children)):
            loose = [each for each in children if not each.is_named and each.text not in b";,\n"]
            raise _fault((loose or [node])[-1], "this is not valid MATLAB, or is not closed")
        pending.extend((child, depth + 1) for child in reversed(children))
    if root.has_error:
        while inner := [child for child in root.children if child.has_error]:
            root = inner[0]
        raise _fault(root, "this is not valid MATLAB")


def _fault(node: Any, cause: str) -> InputError:
    return InputError(f"Line {node.start_point[0] + 1}: {cause}.")


def _text(node: Any) -> str:
    return node.text.decode(errors="replace")


def _parts(node: Any, *kinds: str) -> list[Any]:
    named = [each for each in node.named_children if each.type not in _IGNORED]
    return [each for each in named if not kinds or each.type in kinds]


def _block(node: Any) -> Iterator[m.Statement]:
    children = node.children
    for child, after in zip(children, [*children[1:], None], strict=False):
        if child.is_named and child.type != "line_continuation":
            yield _statement(child, after is None or after.type != ";")


def _body(node: Any) -> m.Block:
    """The statements of a clause, with the comments that the grammar leaves beside them."""
    found: list[m.Statement] = []
    for child in node.named_children:
        if child.type == "block":
            found.extend(_block(child))
        elif child.type in ("comment", "function_definition", "arguments_statement"):
            found.append(_statement(child, False))
    return tuple(found)


def _statement(node: Any, is_shown: bool) -> m.Statement:
    first = node.start_point[0] + 1
    at = {"line": first, "end_line": first + node.text.rstrip().count(b"\n")}
    part = node.child_by_field_name
    match node.type:
        case "comment":
            return m.Comment(re.sub(r"(?m)^[ \t]*%+", "", _text(node)), **at)
        case "assignment":
            left = part("left")
            targets = _parts(left) if left.type == "multioutput_variable" else [left]
            value = _expression(part("right"))
            return m.Assignment(tuple(map(_expression, targets)), value, is_shown, **at)
        case "if_statement" | "switch_statement":
            is_if = node.type == "if_statement"
            tested = [node] * is_if + _parts(node, "elseif_clause", "case_clause")
            clauses = tuple((_condition(each), _body(each)) for each in tested)
            rest = [s for c in _parts(node, "else_clause", "otherwise_clause") for s in _body(c)]
            return m.Branches(None if is_if else _condition(node), clauses, tuple(rest), **at)
        case "for_statement":
            name, values = _parts(_parts(node, "iterator")[0])
            is_parallel = node.children[0].type == "parfor"
            return m.For(_text(name), _expression(values), _body(node), is_parallel, **at)
        case "while_statement":
            return m.While(_condition(node), _body(node), **at)
        case "break_statement" | "continue_statement" | "return_statement":
            return m.Keyword(node.type.split("_")[0], **at)
        case "global_operator" | "persistent_operator":
            return m.Keyword(node.type.split("_")[0], tuple(map(_text, _parts(node))), **at)
        case "try_statement":
            return m.Keyword("try", (), _body(node), **at)
        case "function_definition":
            inputs, outputs = (
                tuple(name for each in _parts(node, kind) for name in _names(each))
                for kind in ("function_arguments", "function_output")
            )
            return m.Function(_text(part("name")), inputs, outputs, _body(node), **at)
    return m.Assignment((), _expression(node), is_shown, **at)


def _names(node: Any) -> list[str]:
    if node.type in ("identifier", "ignored_argument"):
        return [_text(node)]
    return [name for each in _parts(node) for name in _names(each)]


def _condition(node: Any) -> m.Node:
    return _expression(node.child_by_field_name("condition"))


def _expression(node: Any) -> m.Node:
    match node.type:
        case kind if kind in _FLATTENED:
            return grouped(_tokens(node))
        case "number":
            try:
                return m.Number(float(re.sub("[dD]", "e", _text(node))))
            except ValueError:
                return m.Other("complex, binary or hexadecimal number")
        case "string":
            quote, inner = _text(node)[0], _text(node)[1:-1]
            return m.Text(inner.replace(quote * 2, quote), quote == '"')
        case "identifier" | "end_keyword" | "spread_operator" | "ignored_argument":
            return m.Name(_text(node))
        case "parenthesis" | "_expression":
            return _expression(_parts(node)[0])
        case "matrix" | "cell":
            rows = (tuple(map(_expression, _parts(row))) for row in _parts(node))
            return m.Matrix(tuple(filter(None, rows)), node.type == "cell")
        case "function_call" | "field_expression":
            return _chain(node, None)
        case "lambda":
            names = tuple(name for each in _parts(node, "arguments") for name in _names(each))
            return m.Lambda(names, _expression(node.child_by_field_name("expression")))
        case "handle_operator":
            return m.Handle(_text(node)[1:].strip())
        case "command":
            name, *words = map(_text, _parts(node))
            if not name.isidentifier():
                return m.Other("shell command")
            texts = tuple(m.Text(re.sub("'((?:[^']|'')*)'", r"\1", word)) for word in words)
            return m.Index(m.Name(name), texts) if words else m.Name(name)
    return m.Other(node.type.replace("_", " "))


def _tokens(node: Any) -> Iterator[m.Node | str]:
    children = [each for each in node.children if each.type not in _IGNORED]
    for child in children:
        if child.type in _FLATTENED or child.type == "_expression":
            yield from _tokens(child)
        elif child.is_named:
            yield _expression(child)
        elif child.type in (".+", ".-"):
            raise _fault(child, f"MATLAB has no operator {child.type}")
        else:  # the grammar gives the dot of 2.^x to the number
            left = children[0]
            has_dot = left.end_byte == child.start_byte and left.text.endswith(b".")
            yield "." * (has_dot and child.type in "*/\\^") + child.type


def _chain(node: Any, owner: m.Node | None) -> m.Node:
    """`a.b(1).c` from left to right. The grammar nests what follows a dot to the right."""
    if node.type == "field_expression":
        for each in _parts(node):
            owner = _chain(each, owner)
        return owner or m.Other("field")
    if node.type == "function_call":
        kinds = [child.type for child in node.children]
        if "@" in kinds:
            return m.Other("call of a superclass")
        base = _chain(node.child_by_field_name("name"), owner)
        listed = tuple(a for each in _parts(node, "arguments") for a in _arguments(each))
        return m.Index(base, listed, "{" in kinds)
    if owner is None:
        return _expression(node)
    is_computed = node.type == "indirect_access"
    return m.Field(owner, _expression(_parts(node)[0]) if is_computed else m.Text(_text(node)))


def _arguments(node: Any) -> Iterator[m.Node]:
    """`Name=value` is `'Name', value`."""
    children = [each for each in node.children if each.type not in _IGNORED]
    for child, after in zip(children, [*children[1:], None], strict=False):
        if child.is_named:
            yield m.Text(_text(child)) if after and after.type == "=" else _expression(child)
