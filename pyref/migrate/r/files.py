"""Where a translation finds its files, and what it learns from them."""

import ast
import os
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from pyref import r
from pyref.core.errors import InputError
from pyref.migrate import writing
from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import Element, Form, Kind
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call, Node

_ELEMENTS = {
    "floating": Element.NUMBER,
    "integer": Element.NUMBER,
    "string": Element.TEXT,
    "boolean": Element.LOGICAL,
}
_JOINTS = {"file.path": "/", "here": "/", "paste0": ""}


def data_folder(t: Translator) -> ast.expr:
    """The one constant through which every input is found."""
    if "DATA" not in t.preamble:
        folder = t.options.data_folder
        way = Path(os.path.relpath(folder, t.options.output.resolve().parent)).as_posix()
        code = "Path(__file__).parent" if way == "." else "Path(__file__).parent / way"
        if Path(os.path.commonpath([folder, t.options.output.resolve()])) == Path(folder.anchor):
            code, way = "Path(way)", str(folder)
        t.preamble = {"DATA": writing.statements(f"DATA = {code}", way=way)} | t.preamble
    return ast.Name("DATA")


def fixed_path(t: Translator, node: Node) -> str | None:
    """A path's text, if it is known without running the script."""
    if called(node) in _JOINTS and isinstance(node, Call) and not any(n for n, _ in node.arguments):
        parts = [fixed_path(t, part) for part in operands(node)]
        return None if None in parts else _JOINTS[called(node) or ""].join(map(str, parts))
    if t.has_effects(node):
        return None
    with t.collecting():
        text = t.value(node).kind.constant
    return text if isinstance(text, str) else None


def source(t: Translator, node: Node, how_to_get: str = "") -> tuple[ast.expr, Path | None]:
    """The code for an input's path, and the file if it can be looked into now."""
    name, written = fixed_path(t, node), outputs(t)
    folder = t.state.get("working directory")
    if name in t.state.get("written elsewhere", ()) and not PureWindowsPath(name or "").anchor:
        raise UntranslatableError("a file of this name may have been written before setwd()")
    if name is None or None in written or name in written:
        options = {"after_setwd": folder} if folder else {}
        return invoke("r.find_file", data_folder(t), name or t.value(node).code, **options), None
    if name in ("", "clipboard", "stdin") or "\n" in name:
        raise UntranslatableError("only a file can be read")
    wanted = PureWindowsPath(name)
    try:
        path = t.options.find(name if wanted.anchor or not folder else f"{folder}/{name}")
    except InputError as error:
        raise UntranslatableError(str(error)) from error
    if path is None:
        t.needs.append(how_to_get or f"Put {wanted.name} in {t.options.data_folder}.")
    way = Path(os.path.relpath(path, t.options.data_folder)).as_posix() if path else wanted.name
    return expression("folder / way", folder=data_folder(t), way=way), path


def outputs(t: Translator) -> dict[str | None, Any]:
    """What the script has written, by name. None stands for names that are computed."""
    return t.state.setdefault("outputs", {})


def target(t: Translator, node: Node, content: Any = None) -> ast.expr:
    name = fixed_path(t, node)
    outputs(t)[name] = content
    t.state.get("written elsewhere", set()).discard(name)
    return t.value(node).code if name is None else ast.Constant(name)


def looked_into(t: Translator, code: ast.expr, read: Callable[[], Any]) -> Any:
    """What `code` will give, which `read` finds once."""
    if (key := f"read {ast.dump(code)}") not in t.state:
        try:
            t.state[key] = read()
        except InputError as error:
            raise UntranslatableError(str(error)) from error
    return t.state[key]


def kind_of_data(value: Any, name: str = "") -> Kind:
    """Only names and types are kept, since a file's rows may change after it is translated."""
    if isinstance(value, r.Matrix):
        return Kind(Form.MATRIX, _element(value.to_numpy().ravel()))
    if isinstance(value, pd.DataFrame):
        return kinds.table({str(n): kind_of_data(c.array) for n, c in value.items()}, name)
    if isinstance(value, pd.Categorical):
        return kinds.FACTOR
    if isinstance(value, dict):
        return Kind(Form.LIST, columns={key: kind_of_data(item) for key, item in value.items()})
    if isinstance(value, list) or value is None or np.ndim(value) > 1:
        return kinds.UNKNOWN
    if (element := _element(np.atleast_1d(value))) is Element.UNKNOWN:
        return kinds.UNKNOWN
    form = Form.NAMED if isinstance(value, pd.Series) else Form.VECTOR
    return Kind(form if np.ndim(value) else Form.SCALAR, element)


def _element(values: np.ndarray) -> Element:
    return _ELEMENTS.get(pd.api.types.infer_dtype(values), Element.UNKNOWN)


def fixed_options(t: Translator, call: Arguments, names: str) -> dict[str, Any]:
    """Those of the arguments that are given, under the runtime's names.

    `names` holds R's, each followed by a colon and ours where that is not R's in snake case.
    """
    options = {}
    for entry in names.split():
        theirs, _, ours = entry.partition(":")
        if theirs in call:
            options[ours or theirs.replace(".", "_")] = _fixed(t, call.node(theirs), theirs)
    return options


def _fixed(t: Translator, node: Node, parameter: str) -> Any:
    if isinstance(node, Call) and called(node) == "c":
        items = [(name, _fixed(t, each, parameter)) for name, each in node.arguments if each]
        if not any(isinstance(item, list | dict) for _, item in items):
            if all(name for name, _ in items):
                return dict(items)
            if not any(name for name, _ in items):
                return [item for _, item in items]
    if getattr(node, "value", 0) is None:
        return None
    if word(node) == "Inf":
        return 2**31
    kind = t.value(node).kind
    if kind.constant is None or kind.form is Form.NAMED:
        raise UntranslatableError(f"`{parameter}` must be a fixed value")
    return list(kind.constant) if isinstance(kind.constant, tuple) else kind.constant
