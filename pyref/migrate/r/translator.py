"""Walks an R program, keeps what is known of its variables, and hands each call to the library."""

import ast
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pyref.migrate import writing
from pyref.migrate.options import Options
from pyref.migrate.r import kinds, registry, trees
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import NOTHING, Element, Form, Kind, Value
from pyref.migrate.r.registry import LeftOutError
from pyref.migrate.r.row_order import read_in_any_order
from pyref.migrate.r.scopes import Binding, Names, Scope
from pyref.migrate.r.trees import Given, call_of, called, given, operands
from pyref.migrate.translation import Statement, Status, UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Argument, Call, Constant, Function, Name, Node, Program

# These take their arguments from left to right. Any other function takes each when it needs it.
_IN_ORDER = {"c", "list", "data.frame", "cbind", "rbind", "+", "-", "*", "/", "%>%", "{", "if"}
_IN_ORDER |= {"expand.grid"}
_OTHER_DRAWING = {"rbinom", "rexp", "rpois", "rgamma", "rbeta", "rt", "rchisq", "jitter", "train"}
_JUMPS = ("return", "break", "next")
_RANKS = {Status.LEFT_OUT: 0, Status.TRANSLATED: 1, Status.UNSUPPORTED: 2}
_MOST_STEPS_FOR_EACH_NODE = 200


class Later(ast.stmt):
    """A place for statements that are written later."""

    _fields = ("body",)
    body: list[ast.stmt]

    def __init__(self, body: list[ast.stmt]) -> None:
        self.body = body


class Translator:
    def __init__(self, program: Program, text: str, options: Options, plain: set[str]) -> None:
        self.options = options
        self.program = program
        self.plain = plain
        """The variables that are never held zero-based."""
        self.scope = self.top = Scope()
        self.line = 0
        self.n_jobs: ast.expr | None = None
        """Set while the script has a parallel back end."""
        self.needs: list[str] = []
        self.state: dict[str, Any] = {}
        """The library's own notes. A loop or a function is translated more than once."""
        self.preamble: dict[str, list[ast.stmt]] = {}
        """Code for the top of the file, by what it defines."""
        self.finishers: list[Callable[[], None]] = []
        """What is run after the last statement, and may emit."""
        self.imports: dict[str, str] = {}
        self.reports: dict[int, Statement] = {}
        self.block: list[ast.stmt] = []
        self.is_printing = True
        """Whether R would print the value of the statement at hand."""
        self.draws = 0
        """How often the stream has been asked for."""

        nodes = [each for top in program.statements for each in trees.walk(top)]
        whole = call_of("{", *program.statements)
        parameters = {
            p.name or "" for each in nodes if isinstance(each, Function) for p in each.parameters
        }
        self.names = Names(trees.assigned(whole, into_functions=True) | parameters)
        self.locals = parameters.union(
            *(trees.assigned(each.body) for each in nodes if isinstance(each, Function))
        )
        """What any function holds of its own."""
        self.shared = {trees.root(operands(each)[0]) for each in nodes if called(each) == "<<-"}
        """What functions set by `<<-`, and so may change at any call."""
        self._steps_left = _MOST_STEPS_FOR_EACH_NODE * len(nodes) + 10_000
        self._read_in_any_order = read_in_any_order(program)
        self._lines = text.split("\n")
        self._comment_lines = [each.line for each in program.comments]
        self._tables: list[Value] = []
        self._is_inline = False
        self._draws_emitted = 0

    # Expressions

    def value(self, node: Node) -> Value:
        return self.held(node).one_based()

    def held(self, node: Node) -> Value:
        """As `value`, but positions stay zero-based."""
        self._steps_left -= 1
        if self._steps_left < 0:
            raise UntranslatableError("the script's loops and functions are nested too deeply")
        match node:
            case Given():
                return node.value
            case Constant():
                return _literal(node)
            case Name():
                return self._variable(node.text)
            case Call():
                return self._call(node)
        raise UntranslatableError("a function can only be assigned to a name, or applied")

    def mask(self, node: Node) -> Value:
        """A logical value in which NA counts as false, as for `subset` and `which`."""
        value = self.value(node)
        kind = value.kind.but(element=Element.LOGICAL, is_complete=True, constant=None)
        if value.kind.element is Element.LOGICAL and value.kind.is_complete:
            return value
        return Value(value.when_true or expression("r.where_true(x)", x=value.code), kind)

    def call(self, function: str, *arguments: Value, **named: Value) -> Value:
        """The translation of one of R's functions on ready values."""
        keywords = (Argument(name, given(value)) for name, value in named.items())
        return self._library_call(function, call_of(function, *map(given, arguments), *keywords))

    @property
    def rng(self) -> ast.expr:
        """The one stream. Ask anew for each draw."""
        return self.drawing("rng")

    def drawing(self, name: str) -> ast.expr:
        """A name whose every use moves the stream, so that its code must not be repeated."""
        self.draws += 1
        code = ast.Name(name)
        vars(code)["draws"] = True
        return code

    def imported(self, module: str, name: str) -> ast.expr:
        """`name` from `module`, under another name if the author uses that one."""
        if (python := self.names.unused(name)) != name:
            python = f"{module.rpartition('.')[2]}_{name}"
        python = self.state.setdefault(f"import {module} {name}", None) or self.names.own(python)
        self.state[f"import {module} {name}"] = python
        alias = "" if python == name else f" as {python}"
        self.imports[python] = f"from {module} import {name}{alias}"
        return ast.Name(python)

    def column(self, table: Value, name: str) -> Value:
        """A column by its exact name."""
        kind = (table.kind.columns or {}).get(name, kinds.UNKNOWN)
        forms = {Form.VECTOR: "table[name].to_numpy()", Form.FACTOR: "table[name].array"}
        template = forms.get(kind.form, "r.column(table, name)")
        return Value(expression(template, table=table.code, name=name), kind)

    @contextmanager
    def columns_of(self, table: Value) -> Iterator[None]:
        """Puts a table's columns in scope. Its code is repeated for each, so it should be a name:
        see `named`, or use `names.own` for a lambda's parameter."""
        self._tables.append(table)
        try:
            yield
        finally:
            self._tables.pop()

    @contextmanager
    def inline(self) -> Iterator[None]:
        """For code that may run never or often, and so can emit no statement ahead of itself."""
        before, self._is_inline = self._is_inline, True
        try:
            yield
        finally:
            self._is_inline = before

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Allows statements again, which the caller collects and places."""
        if self._tables:
            raise UntranslatableError("a function among a table's columns has no translation")
        before, self._is_inline = self._is_inline, False
        try:
            yield
        finally:
            self._is_inline = before

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        """For a function's body."""
        before = self.scope, self._tables, self._is_inline, self.is_printing
        self.scope, self._tables, self._is_inline, self.is_printing = scope, [], False, False
        try:
            yield
        finally:
            self.scope, self._tables, self._is_inline, self.is_printing = before

    def named(self, value: Value, wish: str) -> Value:
        """The value under a name, so that its code can be repeated."""
        if isinstance(value.code, ast.Name):
            return value
        if self.draws - self._draws_emitted > len(_streams(value.code)) > 0:
            raise UntranslatableError("its translation would draw out of order; split it in two")
        count = self.state["named"] = self.state.get("named", 0) + 1
        name = ast.Name(self.names.own(wish if count == 1 else f"{wish}_{count}"))
        self.emit(writing.statements("name = x", name=name, x=value.code))
        return Value(name, value.kind)

    def has_effects(self, node: Node) -> bool:
        """Whether it may draw from the stream or set a variable."""
        return bool(trees.assigned(node)) or self.may_draw(node)

    def may_draw(self, node: Node, seen: frozenset[str] = frozenset()) -> bool:
        for each in trees.walk(node):
            if isinstance(each, Given) and _streams(each.value.code):
                return True
            if (name := called(each)) in registry.DRAWING or name in (*_OTHER_DRAWING, "<<-"):
                return True
            if isinstance(each, Name) and each.text not in seen:
                kind = self.kind_of(each.text)
                if kind and kind.form is Form.FUNCTION and kind.detail:
                    seen |= {each.text}
                    if self.may_draw(kind.detail.node, seen):
                        return True
        return False

    def _call(self, node: Call) -> Value:
        name = called(node)
        if name is None:
            raise UntranslatableError("a call of a computed function has no translation")
        is_lazy = len(node.arguments) > 1 and name not in _IN_ORDER and name[:1].isalpha()
        if is_lazy and sum(map(self.may_draw, operands(node))) > 1:
            raise UntranslatableError(f"several arguments of {name}() draw, in no fixed order")
        if isinstance(node.function, Call):
            full = f"{trees.word(operands(node.function)[0])}::{name}"
            return self._library_call(full if full in registry.FUNCTIONS else name, node)
        scope: Scope | None = self.scope
        while scope := scope and scope.holder(name):
            kind, lost = scope.bindings[name]
            if kind.form is Form.FUNCTION and not lost:
                return kind.detail.call(self, node)
            if lost and kind.form is Form.FUNCTION:
                raise UntranslatableError(lost)
            scope = scope.parent
        return self._library_call(name, node)

    def _library_call(self, name: str, node: Call) -> Value:
        entry = registry.FUNCTIONS.get(name)
        what = f"{name}()" if name[:1].isalpha() else f"`{name}`"
        if (methods := registry.METHODS.get(name)) and operands(node):
            names = [each.name for each in node.arguments]
            at = next((names.index(n) for n in ("object", "x", None) if n in names), 0)
            if first := node.arguments[at].value:
                if called(first) == "~":
                    kind = Kind(Form.FORMULA)
                else:
                    kind = (value := self.held(first)).kind
                    ready = Argument(names[at], Given(first.line, first.end_line, value, first))
                    arguments = (*node.arguments[:at], ready, *node.arguments[at + 1 :])
                    node = Call(node.line, node.end_line, node.function, arguments)
                entry = methods.get(kind.name) or methods.get(kind.form) or entry
                what += f" of {described(kind)}"
        if entry is None:
            raise UntranslatableError(f"{what} has no translation")
        call = Arguments(self, name.rpartition("::")[2], entry.parameters, node)
        result = entry.handler(self, call)
        call.require_all_read()
        # `fit["pred"]` is a list around the table.
        held = result.code.values[:1] if isinstance(result.code, ast.Dict) else [result.code]
        shuffled = held and vars(held[0]).pop("shuffled", "")
        if shuffled and id(node) not in self._read_in_any_order:
            raise UntranslatableError(
                f"R shuffles the rows of `${shuffled}`, and this use may depend on their order"
            )
        return result

    # Variables

    def kind_of(self, name: str) -> Kind | None:
        """None if the script has not set it."""
        scope = self.scope.holder(name)
        return scope.bindings[name].kind if scope else None

    def python_name(self, name: str, scope: Scope | None = None) -> ast.Name:
        return ast.Name((scope or self.scope).renamed.get(name) or self.names.of(name))

    def bind(self, name: str, kind: Kind) -> ast.Name:
        """Notes that a variable is set, by code that the caller emits."""
        is_shared = name in self.shared and kind.form is not Form.FUNCTION
        self.scope.bindings[name] = Binding(kinds.UNKNOWN if is_shared else kind)
        return self.python_name(name)

    def assign(self, name: str, value: Value) -> Value:
        """Emits `name = value`, and gives the variable."""
        if name in self.plain or name in self.shared:
            value = value.one_based()
        self.emit([ast.Assign([self.python_name(name)], value.code)])
        return Value(self.bind(name, value.kind), value.kind, is_visible=False)

    def _variable(self, name: str) -> Value:
        for table in reversed(self._tables):
            if table.kind.columns is None:
                return self._column_or_variable(table, name)
            if name in table.kind.columns:
                return self.column(table, name)
        return self._outside_tables(name)

    def _column_or_variable(self, table: Value, name: str) -> Value:
        kind = self.kind_of(name)
        if name in ("T", "F") and kind is None:
            return self._outside_tables(name)
        if (kind is None and name != "pi") or (kind and kind.form is Form.FUNCTION):
            return self.column(table, name)
        other = self._outside_tables(name).one_based().code
        return Value(expression("r.column(t, name, other)", t=table.code, name=name, other=other))

    def _outside_tables(self, name: str) -> Value:
        holder = self.scope.holder(name)
        if holder is None:
            for source in registry.UNBOUND:
                if value := source(self, name):
                    return value
            raise UntranslatableError(f"`{name}` is not set by the script")
        kind, lost = holder.bindings[name]
        if lost:
            raise UntranslatableError(lost)
        if kind.form is Form.FUNCTION:
            raise UntranslatableError(f"the function `{name}` is used as a value")
        scope = self.scope
        while scope is not holder and scope.parent:
            scope.borrowed |= {name} & scope.locals
            scope = scope.parent
        return Value(self.python_name(name, holder), kind)

    # Statements

    def emit(self, statements: Sequence[ast.stmt]) -> None:
        """Adds code ahead of the expression that is being translated."""
        if self._is_inline:
            raise UntranslatableError("this needs a statement of its own, inside an expression")
        self.block += statements
        self._draws_emitted = self.draws

    @contextmanager
    def collecting(self) -> Iterator[list[ast.stmt]]:
        """Gathers what is emitted into a block of its own."""
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    def run_all(self, nodes: Sequence[Node], first: int, last: int, *, is_result: bool) -> None:
        """The statements of lines `first` to `last`, with their comments and blank lines."""
        is_printing = self.is_printing
        for node in nodes:
            self.is_printing = is_printing and (
                nodes is self.program.statements or node is nodes[-1]
            )
            self._remarks(first, node.line - 1)
            if not any(called(each) == "{" for each in trees.walk(node)):
                self._remarks(max(first, node.line), node.end_line, with_blanks=False)
            first = max(first, node.end_line + 1)
            self.statement(node, is_result=is_result and node is nodes[-1])
        self.is_printing = is_printing
        self._remarks(first, last)

    def _remarks(self, first: int, last: int, *, with_blanks: bool = True) -> None:
        at = bisect_left(self._comment_lines, first)
        for line in range(max(first, 1), min(last, len(self._lines)) + 1):
            if at < len(self._comment_lines) and self._comment_lines[at] == line:
                self.block += writing.comment(self.program.comments[at].text)
                at += 1
            elif with_blanks and not self._lines[line - 1].strip():
                self.block.append(writing.blank_line())

    def statement(self, node: Node, *, is_result: bool = False) -> None:
        """Translates and reports one statement. If that fails, it emits a line that raises."""
        if not node.line:  # made by the library, and reported with what it was made from
            self.run(node, is_result=is_result)
            return
        outer_line, self.line = self.line, node.line
        scope, draws = self.scope, self.draws
        self._draws_emitted = draws
        status, reason = Status.TRANSLATED, ""
        with self.collecting() as code:
            try:
                self.run(node, is_result=is_result)
                if self.draws > draws and _repeats_a_draw(code):
                    raise UntranslatableError("its translation would draw twice; split it in two")
            except LeftOutError as error:
                status, reason = Status.LEFT_OUT, str(error)
                if self.draws > draws or self.may_draw(node):
                    status, reason = Status.UNSUPPORTED, f"{reason}, but it may draw"
                elif any(called(each) in _JUMPS for each in trees.walk(node, into_functions=False)):
                    status, reason = Status.UNSUPPORTED, f"{reason}, but it decides what runs next"
            except UntranslatableError as error:
                status, reason = Status.UNSUPPORTED, str(error)
            except RecursionError:
                status, reason = Status.UNSUPPORTED, "it is nested too deeply"
        if status is not Status.TRANSLATED:
            original = "\n".join(self._lines[node.line - 1 : node.end_line]).strip()
            code = writing.comment(f" Left out: {' '.join(original.split())}")
            if status is Status.UNSUPPORTED:
                code = writing.refusal(f"line {self.line}", reason, original)
            form = Form.FUNCTION if isinstance([node, *operands(node)][-1], Function) else None
            for name in trees.assigned(node):
                lost = f"it needs `{name}` from line {self.line}, which is {status}"
                scope.bindings[name] = Binding(Kind(form or Form.UNKNOWN), lost)
            if is_result:
                scope.results.append(kinds.UNKNOWN)
        self.block += code
        self.reports[id(node)] = Statement(node.line, status, reason)
        self.line = outer_line

    def run(self, node: Node, *, is_result: bool = False) -> None:
        """Emits a statement, as a part of the one that is being reported."""
        name = called(node) or ""
        if isinstance(node, Call) and name in registry.STATEMENTS:
            kind = self.kind_of(name)
            if kind is None or kind.form is not Form.FUNCTION:
                registry.STATEMENTS[name](self, node, is_result)
                return
        self.finish(self.value(node), is_result=is_result, is_printed=self.is_printing)

    def finish(self, value: Value, *, is_result: bool, is_printed: bool = False) -> None:
        """Returns, prints or drops a statement's value."""
        if is_result:
            value = value.one_based()
            self.scope.results.append(value.kind)
            self.scope.is_visible |= value.is_visible
            if value.kind.form is not Form.NULL or isinstance(value.code, ast.Constant):
                self.emit([ast.Return(value.code)])
                return
        elif is_printed and value.is_visible:
            value = self.call("print", value)
        if value is not NOTHING and not isinstance(value.code, ast.Name | ast.Constant):
            self.emit([ast.Expr(value.code)])

    def report(self) -> list[Statement]:
        return sorted(self.reports.values(), key=lambda each: (each.line, _RANKS[each.status]))


def described(kind: Kind) -> str:
    if kind.form is Form.UNKNOWN:
        return "a value whose kind is not known"
    return f"a {kind.name or {Form.NAMED: 'named vector'}.get(kind.form, kind.form)}"


def _literal(node: Constant) -> Value:
    if node.kind == "NULL":
        return Value(ast.Constant(None), kinds.NULL)
    if isinstance(node.value, complex) or node.kind == "complex":
        raise UntranslatableError("complex numbers have no translation")
    if node.value is None or node.value != node.value:
        element = Element.NUMBER if node.kind in ("double", "integer") else Element.UNKNOWN
        return Value(expression("np.nan"), Kind(Form.SCALAR, element))
    return kinds.constant(node.value)


def _streams(code: ast.AST) -> list[ast.AST]:
    return [each for each in ast.walk(code) if getattr(each, "draws", False)]


def _repeats_a_draw(code: list[ast.stmt]) -> bool:
    uses = Counter(id(stream) for each in code for stream in _streams(each))
    return any(count > 1 for count in uses.values())
