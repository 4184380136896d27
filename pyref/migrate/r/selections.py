"""dplyr's language for choosing columns. It is resolved here wherever the columns are known."""

import ast
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from pyref import r
from pyref.core.errors import InputError
from pyref.migrate.r.arguments import matched
from pyref.migrate.r.calls import code_of, invoke
from pyref.migrate.r.kinds import Element, Form, Kind
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.r.nodes import Call, Constant, Name, Node

_PATTERNS = {"starts_with": "^{}", "ends_with": "{}$", "contains": "{}"}
_TYPES = ("numeric", "factor", "character", "logical")
_DTYPES = {Element.NUMBER: float, Element.TEXT: object, Element.LOGICAL: bool}


class Selector(NamedTuple):
    code: ast.expr
    fixed: Any = None
    """What the code gives, if that is known now."""


def selector(t: Translator, table: Kind, node: Node) -> Selector:
    name, parts = called(node), operands(node)
    if isinstance(node, Call) and name in ("c", "vars") and any(n for n, _ in node.arguments):
        raise UntranslatableError("renaming inside c() has no translation")
    if isinstance(node, Constant) and node.value is not None:
        return _plain(node.value if isinstance(node.value, str) else int(abs(node.value)))
    if isinstance(node, Name):
        variable = t.kind_of(node.text)
        if variable is None or node.text in (table.columns or ()):
            return _plain(node.text)
        if table.columns is None and variable.form is not Form.FUNCTION:
            raise UntranslatableError(f"`{node.text}` may be a column or a variable; use all_of()")
    if name == "(":
        return selector(t, table, parts[0])
    if name in ("c", "vars"):
        inner = [selector(t, table, part) for part in parts]
        if all(isinstance(each.fixed, str) for each in inner):
            return _plain([each.fixed for each in inner])
        if all(called(part) == "-" and len(operands(part)) == 1 for part in parts):
            return _rule("dropping", *(selector(t, table, operands(part)[0]) for part in parts))
        return _rule("columns_among", *inner)
    if name in ("-", "!") and len(parts) == 1:
        return _rule("dropping" if name == "-" else "all_but", selector(t, table, parts[0]))
    if name == ":":
        if all(called(part) == "-" and len(operands(part)) == 1 for part in parts):
            ends = (selector(t, table, operands(part)[0]) for part in parts)
            return _rule("dropping", _rule("columns_between", *ends))
        return _rule("columns_between", *(selector(t, table, part) for part in parts))
    if name == "everything" and not parts:
        return _rule("all_but", _plain([]))
    if name == "where" and len(parts) == 1:
        return of_type(parts[0])
    if name in _PATTERNS and isinstance(node, Call):
        given, _ = matched(name, ["match", "ignore.case"], node.arguments)
        fixed = {key: t.value(each).kind.constant for key, each in given.items()}
        if not isinstance(fixed.get("match"), str) or None in fixed.values():
            raise UntranslatableError(f"{name}() needs one fixed text")
        pattern = _PATTERNS[name].format(re.escape(fixed["match"]))
        cased = [_plain(False)] if fixed.get("ignore.case") is False else []
        return _rule("columns_matching", _plain(pattern), *cased)
    is_wrapped = name in ("all_of", "any_of", "one_of") and len(parts) == 1
    if t.has_effects(node):
        raise UntranslatableError("a choice of columns that draws has no translation")
    value = t.value(parts[0] if is_wrapped else node)
    if value.kind.form in (Form.NAMED, Form.FACTOR):
        raise UntranslatableError("choosing columns by a named vector or factor has no translation")
    found = Selector(value.loose, value.kind.constant)
    return _rule("columns_present", found) if is_wrapped and name != "all_of" else found


def of_type(test: Node) -> Selector:
    kind = (word(test) or "").removeprefix("is.")
    if kind not in _TYPES:
        raise UntranslatableError("columns are chosen only by is.numeric, is.factor and their like")
    return _rule("columns_of_type", _plain(kind))


def resolved(table: Kind, selectors: Sequence[Selector]) -> list[str] | None:
    """The chosen names, if they are known now."""
    if table.columns is None or any(each.fixed is None for each in selectors):
        return None
    dtypes = {
        name: "category" if kind.form is Form.FACTOR else _DTYPES.get(kind.element)
        for name, kind in table.columns.items()
    }
    if None in dtypes.values() and any("of_type" in ast.dump(each.code) for each in selectors):
        return None
    empty = pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes.items()})
    try:
        return r.selected(empty, *(each.fixed for each in selectors))
    except InputError as error:
        raise UntranslatableError(str(error)) from error


def _plain(value: Any) -> Selector:
    return Selector(code_of(value), value)


def _rule(name: str, *parts: Selector) -> Selector:
    is_fixed = all(part.fixed is not None for part in parts)
    fixed = getattr(r, name)(*(part.fixed for part in parts)) if is_fixed else None
    return Selector(invoke(f"r.{name}", *(part.code for part in parts)), fixed)
