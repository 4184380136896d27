"""The user's own functions: in the script, in files beside it, and anonymous."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyref.migrate.matlab.calls import Call
from pyref.migrate.matlab.kinds import ABSENT, COUNT, UNKNOWN, Kind, Value, called, join
from pyref.migrate.matlab.scopes import Scope
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal, statements
from pyref.syntax.matlab import nodes as m
from pyref.syntax.matlab import parse

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator

MOST_NESTED_CALLS = 12


@dataclass(eq=False)
class Source:
    """One file."""

    path: Path
    lines: list[str]
    statements: list[m.Statement] = field(default_factory=list)
    functions: dict[str, m.Function] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, path: Path, text: str) -> Source:
        source, tree = (
            cls(path, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")),
            parse(text),
        )
        for node in tree:
            if isinstance(node, m.Function):
                source.functions[node.name] = node
            else:
                source.statements.append(node)
        for each in m.walk(tree):
            match each:
                case m.Name(name) | m.Text(name) | m.For(name):
                    source.names.add(name)
                case m.Function(name, inputs, outputs):
                    source.names.update([name, *inputs, *outputs])
        return source

    @property
    def main(self) -> m.Function | None:
        """The function that the file is, unless it is a script."""
        is_script = any(not isinstance(each, m.Comment) for each in self.statements)
        return None if is_script else next(iter(self.functions.values()), None)


@dataclass
class Definition:
    name: str
    outputs: tuple[Kind, ...]
    code: list[ast.stmt] = field(default_factory=list)


def call_function(call: Call, source: Source, node: m.Function) -> Value:
    t = call.translator
    if {"varargin", "varargout"} & {*node.parameters, *node.outputs}:
        raise call.refusal("with varargin or varargout")
    call.expect(0, len(node.parameters))
    if call.n_outputs > len(node.outputs):
        raise UntranslatableError(f"{call.name} has only {len(node.outputs)} output(s)")
    given = [t.value(each, as_string=True) for each in call.nodes]
    kinds = [replace(each.kind, is_certain=True) for each in given]
    definition = define(t, source, node, kinds + [ABSENT] * (len(node.parameters) - len(given)))
    outputs = definition.outputs
    value = called(definition.name, outputs[0] if outputs else ABSENT, *given)
    return value._replace(is_fresh=False, parts=outputs if len(outputs) > 1 else ())


def define(t: Translator, source: Source, node: m.Function, given: list[Kind]) -> Definition:
    """A function is translated once, for all the kinds that its callers give it."""
    for name, kind in zip(node.parameters, given, strict=True):
        t.memory.widen(id(node), name, kind)
    if id(node) in t.definitions:
        return t.definitions[id(node)]
    is_main = node is source.main
    name = t.function_name(source.path.stem if is_main and source is not t.script else node.name)
    with t.within(source, scope := Scope(name, node.outputs, node.parameters)):
        definition = t.definitions[id(node)] = Definition(name, (UNKNOWN,) * len(node.outputs))
        for parameter, kind in t.memory.kinds(id(node)).items():
            scope[parameter] = replace(UNKNOWN, is_certain=False) if kind == ABSENT else kind
        parameters = [
            f"_unused{i}" if p == "~" else t.name(p).id for i, p in enumerate(node.parameters)
        ]
        n_optional = sum(not scope[each].is_certain for each in node.parameters)
        body = (
            _entry(t, node, parameters) + t.top_level(node.body) + returning(t)[: len(node.outputs)]
        )
        body = [*t.starts(node.outputs), *body]
        signature = _signature(parameters, n_optional)
        (code,) = definition.code = statements("def name(): pass")
        assert isinstance(code, ast.FunctionDef)
        code.name, code.args, code.body = name, signature, t.filled(body)
        definition.outputs = tuple(
            UNKNOWN if (kind := scope.returned[each]) == ABSENT else kind for each in node.outputs
        )
    return definition


def _entry(t: Translator, node: m.Function, parameters: list[str]) -> list[ast.stmt]:
    lines: list[ast.stmt] = []
    if m.Name("nargin") in m.walk(node.body):
        t.scope["nargin"] = COUNT
        given = ast.List([ast.Name(each) for each in parameters])
        lines += statements("nargin = sum(_each is not None for _each in given)", given=given)
    for each in node.parameters:
        if t.changes(each):
            lines += statements(
                "a = b", a=t.name(each), b=t.copied(Value(t.name(each), t.scope[each])).code
            )
    return lines


def _signature(parameters: list[str], n_optional: int = 0) -> ast.arguments:
    if len(set(parameters)) < len(parameters):
        raise UntranslatableError("two inputs of a function have one name")
    defaults = [literal(None)] * n_optional
    return ast.arguments([], [ast.arg(each) for each in parameters], None, [], [], None, defaults)


def returning(t: Translator) -> list[ast.stmt]:
    scope = t.scope
    for name in scope.outputs:
        scope.returned[name] = join(scope.returned.get(name, scope[name]), scope[name])
        if not scope[name].is_certain:
            t.needs_start(name)
    names: list[ast.expr] = [t.name(each) for each in scope.outputs]
    return [ast.Return(ast.Tuple(names) if len(names) > 1 else names[0] if names else None)]


def anonymous(t: Translator, node: m.Lambda) -> Value:
    """MATLAB keeps the values that the variables have now, so they become defaults."""
    used = dict.fromkeys(each.text for each in m.walk(node.body) if isinstance(each, m.Name))
    kept = [name for name in used if name not in node.parameters and t.variable(name) != ABSENT]
    signature = _signature(
        [f"_unused{i}" if p == "~" else t.name(p).id for i, p in enumerate(node.parameters)]
    )
    for name in kept:
        value = Value(t.name(name), t.scope[name])
        signature.kwonlyargs.append(ast.arg(t.name(name).id))
        signature.kw_defaults.append((t.copied(value) if t.changes(name) else value).code)
    with t.scope.branch() as parameters:
        parameters.update(dict.fromkeys(node.parameters, UNKNOWN))
        body = t.value(node.body)
    code = body.code if body.is_fresh else expression("deepcopy(a)", a=body.code)
    return Value(ast.Lambda(signature, code), Kind("function"))


def handle(t: Translator, name: str) -> Value:
    own = t.own_function(name)
    parameters = own[1].parameters if own else ("x",)
    return anonymous(t, m.Lambda(parameters, m.Index(m.Name(name), tuple(map(m.Name, parameters)))))
