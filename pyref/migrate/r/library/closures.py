"""The author's own functions, and the apply family.

A function is translated where it is called, for the kinds of that call's arguments and of the
variables around it. Its code goes where it was defined. Calls share one translation if they can.
"""

import ast
from dataclasses import dataclass, field

from pyref.migrate import writing
from pyref.migrate.r import kinds, trees
from pyref.migrate.r.arguments import Arguments, matched
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import FLAT, data, helper, whole
from pyref.migrate.r.library.flow import block
from pyref.migrate.r.library.subscripts import member_kind
from pyref.migrate.r.registry import function
from pyref.migrate.r.scopes import Binding, Bindings, Scope, joined
from pyref.migrate.r.translator import Later, Translator
from pyref.migrate.r.trees import call_of, called, given, word
from pyref.migrate.translation import Status, UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Argument, Call, Constant, Function, Name, Node


@dataclass
class _Version:
    """One Python function."""

    name: str
    given: Bindings
    around: Bindings
    code: ast.FunctionDef
    result: Kind = kinds.UNKNOWN
    is_visible: bool = True
    draws: bool = False
    failure: str = ""
    text: str = ""
    """What tells it from another."""


@dataclass
class Closure:
    node: Function
    name: str = field(compare=False)
    scope: Scope = field(compare=False, repr=False)
    place: Later = field(compare=False, repr=False)
    versions: list[_Version] = field(default_factory=list, compare=False, repr=False)
    is_active: bool = field(default=False, compare=False)

    def call(self, t: Translator, node: Call) -> Value:
        parameters = [each.name or "" for each in self.node.parameters]
        nodes, _ = matched(self.name, parameters, node.arguments)
        if any(map(t.has_effects, nodes.values())) and not self._takes_at_once(t, nodes):
            raise UntranslatableError(
                f"R draws for {self.name}()'s arguments only when it needs them"
            )
        values = {name: t.value(nodes[name]) for name in parameters if name in nodes}
        passed = {name: Binding(value.kind) for name, value in values.items()}
        if self.is_active:
            if not self._is_recursive or list(values) != parameters:
                raise UntranslatableError("this kind of recursion has no translation")
            version = _Version(self._python_name(t), {}, {}, _empty_function())
        else:
            version = self.version(t, passed)
        if version.failure:
            raise UntranslatableError(version.failure)
        callee = t.drawing(version.name) if version.draws else ast.Name(version.name)
        by_place = next(
            (at for at, name in enumerate(parameters) if name not in values), len(values)
        )
        codes = [(t.names.of(name), value.code) for name, value in values.items()]
        keywords = [ast.keyword(name, code) for name, code in codes[by_place:]]
        code = ast.Call(callee, [code for _, code in codes[:by_place]], keywords)
        return Value(code, version.result, version.is_visible)

    def _takes_at_once(self, t: Translator, nodes: dict[str, Node]) -> bool:
        """The body draws nothing itself, and cannot pass an argument by."""
        used = {word(each) for each in trees.walk(self.node.body) if isinstance(each, Name)}
        return not t.may_draw(self.node.body) and used >= set(nodes) and not used & {"if", "switch"}

    @property
    def _is_recursive(self) -> bool:
        return any(called(each) == self.name for each in trees.walk(self.node.body))

    def _around(self) -> Bindings:
        names = {each.text for each in trees.walk(self.node) if isinstance(each, Name)}
        names -= {each.name for each in self.node.parameters}
        holders = {name: self.scope.holder(name) for name in sorted(names)}
        found = {name: scope.bindings[name] for name, scope in holders.items() if scope}
        if self.is_active:
            return found
        self.is_active = True
        for kind, _ in list(found.values()):
            if isinstance(kind.detail, Closure):
                found = kind.detail._around() | found
        self.is_active = False
        return found

    def version(self, t: Translator, passed: Bindings) -> _Version:
        around = self._around()
        if self._is_recursive:
            passed = {each.name or "": Binding(kinds.UNKNOWN) for each in self.node.parameters}
        general = {name: Binding(_general(each.kind)) for name, each in passed.items()}
        for version in self.versions:
            if version.around == around and version.given in (general, passed):
                return version
        new = self._translated(t, general, around)
        if new.failure and general != passed:
            new = self._translated(t, passed, around)
        twin = next((each for each in self.versions if each.text == new.text), None)
        if twin or (twin := self._widened(t, new)):
            new.name, new.text = twin.name, twin.text
        else:
            count = len(self.place.body)
            if count and self._is_recursive:
                raise UntranslatableError("this kind of recursion has no translation")
            new.name = t.names.own(f"{self.name}_{count + 1}") if count else self._python_name(t)
            new.code.name = new.name
            self.place.body.append(new.code)
        self.versions.append(new)
        return new

    def _python_name(self, t: Translator) -> str:
        """In R, a variable does not hide a function of the same name."""
        is_hidden = self.name in t.locals and self.scope is t.top
        return t.names.own(f"{self.name}_function") if is_hidden else t.names.of(self.name)

    def _widened(self, t: Translator, new: _Version) -> _Version | None:
        """Rewrites the one function that there is, if it can then serve the new call too."""
        passed, everything = new.given, [*self.versions, new]
        if len(self.place.body) != 1 or any(
            each.failure or each.result.is_whole or each.around != new.around for each in everything
        ):
            return None
        for each in self.versions:
            defaults = {p.name for p in self.node.parameters if isinstance(p.value, Constant)}
            if not set(each.given) ^ set(passed) <= defaults:
                return None
            one_sided = dict.fromkeys(set(each.given) ^ set(passed), Binding(kinds.UNKNOWN))
            passed = joined(passed, each.given, set()) | one_sided
        reports = {id(n): t.reports[id(n)] for n in trees.walk(self.node) if id(n) in t.reports}
        wide = self._translated(t, passed, new.around)
        if wide.failure:
            t.reports.update(reports)
            return None
        wide.name = wide.code.name = self.versions[0].name
        self.place.body[0] = wide.code
        for each in self.versions:
            each.text = wide.text
        return wide

    def _translated(self, t: Translator, passed: Bindings, around: Bindings) -> _Version:
        names = [each.name or "" for each in self.node.parameters]
        scope = Scope(self.scope, locals=trees.assigned(self.node.body) | set(names))
        scope.locals -= {
            trees.root(trees.operands(each)[0]) or ""
            for each in trees.walk(self.node.body)
            if called(each) == "<<-"
        }
        draws, jumps, self.is_active = t.draws, t.state.pop("jumps", None), True
        try:
            with t.inside(scope):
                code = self._definition(t, scope, passed)
                if scope.borrowed:
                    scope.renamed = {name: t.names.own(f"{name}_local") for name in scope.borrowed}
                    code = self._definition(t, scope, passed)
        finally:
            self.is_active, t.state["jumps"] = False, jumps
        result = scope.results[0] if scope.results else kinds.UNKNOWN
        for each in scope.results:
            result = result.joined(each)
        reports = (t.reports.get(id(each)) for each in trees.walk(self.node.body))
        lines = [each.line for each in reports if each and each.status is Status.UNSUPPORTED]
        failure = (
            f"it needs line {lines[0]} of {self.name}(), which is unsupported" if lines else ""
        )
        result = result.but(constant=None)
        return _Version(
            "",
            passed,
            around,
            code,
            result,
            scope.is_visible,
            t.draws > draws,
            failure,
            ast.dump(code),
        )

    def _definition(self, t: Translator, scope: Scope, passed: Bindings) -> ast.FunctionDef:
        scope.bindings, scope.results = dict(passed), []
        defaults: list[ast.expr] = []
        with t.collecting() as start:
            for name in sorted(scope.renamed):
                holder = self.scope.holder(name)
                assert holder is not None
                t.assign(name, Value(t.python_name(name, holder), holder.bindings[name].kind))
            for parameter, default in self.node.parameters:
                if (code := self._default(t, parameter or "", default, passed)) or defaults:
                    defaults.append(code or ast.Constant(None))
        body = block(t, self.node.body, is_result=True)
        shared = [ast.Global(sorted(map(t.names.of, scope.outer)))] if scope.outer else []
        parameters = [ast.arg(t.names.of(each.name or "")) for each in self.node.parameters]
        signature = ast.arguments([], parameters, None, [], [], None, defaults)
        definition = _empty_function()
        definition.args, definition.body = signature, [*shared, *start, *body]
        return definition

    def _default(
        self, t: Translator, name: str, node: Node | None, passed: Bindings
    ) -> ast.expr | None:
        if isinstance(node, Constant):
            value = t.value(node)
            if name not in passed:
                t.bind(
                    name,
                    _general(value.kind) if type(value.kind.constant) is not bool else value.kind,
                )
            return value.code
        if name in passed:
            return None
        reads = {word(each) for each in trees.walk(node)} if node else set()
        # R works a default out when it is first needed, which may be after the body has run on.
        if node is None or t.has_effects(node) or reads & trees.assigned(self.node.body):
            t.scope.bindings[name] = Binding(kinds.UNKNOWN, f"`{name}` has no value that is known")
        else:
            t.assign(name, t.value(node))
        return ast.Constant(None)


def _empty_function() -> ast.FunctionDef:
    (definition,) = writing.statements("def f(): pass")
    assert isinstance(definition, ast.FunctionDef)
    return definition


def _general(kind: Kind) -> Kind:
    return kind.but(constant=None, length=None) if kind.form in FLAT else kind


def _closure(t: Translator, name: str, node: Function) -> Closure:
    if any(each.name == "..." for each in node.parameters):
        raise UntranslatableError("a function that takes `...` has no translation")
    closure = Closure(node, name, t.scope, Later([]))
    t.emit([closure.place])
    return closure


def define(t: Translator, name: str, node: Function) -> None:
    closure = _closure(t, name, node)
    t.bind(name, Kind(Form.FUNCTION, detail=closure))

    def if_never_called() -> None:
        if not closure.versions:
            unknown = {each.name or "": Binding(kinds.UNKNOWN) for each in node.parameters}
            closure.version(t, unknown)

    if t.scope is t.top:
        t.finishers.append(if_never_called)


def applied(t: Translator, node: Node, takes: list[Kind], extra: list[Argument]) -> Value:
    """A Python function of values of these kinds, and the kind of what it gives."""
    if any(each.value and t.has_effects(each.value) for each in extra):
        raise UntranslatableError("R draws for a further argument once, when it is first needed")
    names = [t.names.own("each" if at == 0 else f"each_{at + 1}") for at in range(len(takes))]
    arguments = [
        given(Value(ast.Name(name), kind)) for name, kind in zip(names, takes, strict=True)
    ]
    if isinstance(node, Function):
        count = t.state.setdefault("anonymous", {}).setdefault(id(node), len(t.state["anonymous"]))
        with t.collecting() as definition, t.apart():
            closure = _closure(t, f"step_{count + 1}" if count else "step", node)
            result = closure.call(t, call_of("", *arguments, *extra))
        match closure.place.body:
            case [ast.FunctionDef(args=signature, body=[ast.Return(ast.expr() as code)])] if (
                len(signature.args) == len(takes) and not extra
            ):
                return Value(ast.Lambda(signature, code), result.kind)
        t.emit(definition)
    elif word(node) or called(node) == "::":
        with t.inline():
            result = t.value(call_of(word(node) or node, *arguments, *extra))
    else:
        raise UntranslatableError("a computed function has no translation")
    match result.code:
        case ast.Call(ast.Name() | ast.Attribute(ast.Name("r" | "np")) as callee, passed, []) if [
            getattr(each, "id", None) for each in passed
        ] == names:
            return Value(callee, result.kind)
    signature = ast.arguments([], list(map(ast.arg, names)), None, [], [], None, [])
    return Value(ast.Lambda(signature, result.code), result.kind)


def _member(kind: Kind) -> Kind:
    return kinds.FACTOR if kind.form is Form.FACTOR else member_kind(kind)


def _simplified(x: Kind, each: Kind) -> Kind:
    if each.form is Form.MODEL:
        raise UntranslatableError("models that R would simplify to a matrix have no translation")
    if each.form is Form.SCALAR and x.form in (Form.TABLE, Form.NAMED):
        return each.shaped(Form.NAMED)
    if each.form is Form.SCALAR and x.form is Form.VECTOR and x.element is Element.NUMBER:
        return each.shaped(Form.VECTOR)
    return Kind(element=each.element if each.form is Form.SCALAR else Element.UNKNOWN)


@function("lapply sapply", "X, FUN, ..., simplify, USE.NAMES")
def over_members(t: Translator, call: Arguments) -> Value:
    x = data(call.value("X"))
    step = applied(t, call.node("FUN"), [_member(x.kind)], call.dots)
    if call.name == "sapply" and call.constant("simplify", True) is True:
        return Value(helper("sapply", x.code, step.code), _simplified(x.kind, step.kind))
    if call.name == "sapply" and x.kind.element is not Element.NUMBER and x.kind.columns is None:
        raise UntranslatableError("sapply() that names a list has no translation")
    columns = x.kind.columns and dict.fromkeys(x.kind.columns, step.kind)
    return Value(
        helper("lapply", x.code, step.code), Kind(Form.LIST, columns=columns, item=step.kind)
    )


@function("vapply", "X, FUN, FUN.VALUE, ...")
def checked(t: Translator, call: Arguments) -> Value:
    if any(
        each.name
        for part in trees.walk(call.node("FUN.VALUE"))
        if isinstance(part, Call)
        for each in part.arguments
    ):
        raise UntranslatableError("vapply() with a named template has no translation")
    return t.value(call_of("sapply", call.node("X"), call.node("FUN"), *call.dots))


@function("mapply", "FUN, ...")
def over_several(t: Translator, call: Arguments) -> Value:
    if any(name for name, _ in call.dots):
        raise UntranslatableError("mapply() with named arguments has no translation")
    parts = [data(value) for _, value in call.dot_values()]
    step = applied(t, call.node("FUN"), [_member(each.kind) for each in parts], [])
    code = helper("mapply", step.code, *(each.code for each in parts))
    return Value(code, _simplified(parts[0].kind, step.kind))


@function("apply", "X, MARGIN, FUN, ...")
def over_margin(t: Translator, call: Arguments) -> Value:
    x, margin = data(call.value("X")), call.value("MARGIN")
    elements = {each.element for each in (x.kind.columns or {"": x.kind}).values()}
    each = Kind(element=elements.pop() if len(elements) == 1 else Element.UNKNOWN)
    step = applied(t, call.node("FUN"), [each], call.dots)
    kind = Kind(element=step.kind.element if step.kind.form is Form.SCALAR else Element.UNKNOWN)
    return Value(helper("apply", x.code, margin.code, step.code), kind)


@function("tapply", "X, INDEX, FUN, ...")
def over_groups(t: Translator, call: Arguments) -> Value:
    x, groups = data(call.value("X")), data(call.value("INDEX"))
    step = applied(t, call.node("FUN"), [x.kind.shaped(x.kind.form)], call.dots)
    return Value(
        helper("tapply", x.code, groups.code, step.code), Kind(Form.NAMED, step.kind.element)
    )


@function("replicate", "n, expr")
def replicate(t: Translator, call: Arguments) -> Value:
    count, body = whole(call.value("n")), call.node("expr")
    step = applied(t, Function(body.line, body.end_line, (), body), [], [])
    code = expression("step()", step=step.code)
    code = step.code.body if isinstance(step.code, ast.Lambda) else code
    unused = ast.Name(t.names.own("_"))
    runs = expression("r.simplified([x for _ in range(n)])", x=code, n=count, _=unused)
    return Value(runs, _simplified(kinds.NUMBERS, step.kind))


@function("do.call", "what, args")
def do_call(t: Translator, call: Arguments) -> Value:
    if (name := word(call.node("what"))) not in ("rbind", "cbind"):
        raise UntranslatableError("do.call() is translated only for rbind and cbind")
    parts = data(call.value("args"))
    item = parts.kind.item or kinds.UNKNOWN
    kind = Kind(Form.MATRIX, item.element) if item.form in (*FLAT, Form.MATRIX) else kinds.UNKNOWN
    if item.form is Form.TABLE:
        columns = item.columns and {n: each.shaped(each.form) for n, each in item.columns.items()}
        kind = kinds.table(columns if name == "rbind" else None)
    return Value(helper("bind_all", expression(f"r.{name}"), parts.code), kind)
