"""One pass over a script: its statements, its expressions, and the names in them."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, zip_longest

from pyref.core.errors import InputError
from pyref.migrate.matlab import control, functions, indexing, operators
from pyref.migrate.matlab.assignments import assignment
from pyref.migrate.matlab.calls import COMMANDS, DRAWING, FUNCTIONS, Call, LeftOutError
from pyref.migrate.matlab.functions import MOST_NESTED_CALLS, Definition, Source
from pyref.migrate.matlab.kinds import ABSENT, MATRIX, UNKNOWN, Kind, Value, constant, made
from pyref.migrate.matlab.library import properties
from pyref.migrate.matlab.library.plots import Canvas
from pyref.migrate.matlab.scopes import RESERVED, Memory, Scope
from pyref.migrate.matlab.surroundings import Surroundings
from pyref.migrate.translation import Advice, Statement, Status, UntranslatableError
from pyref.migrate.writing import blank_line, comment, refusal, statements
from pyref.syntax.matlab import nodes as m


class Translator:
    def __init__(self, script: Source, around: Surroundings, memory: Memory) -> None:
        self.script, self.around, self.memory = script, around, memory
        self.source, self.scope, self.canvas = script, Scope(""), Canvas()
        self.report: list[Statement] = []
        self.advice: list[Advice] = []
        self.definitions: dict[int, Definition] = {}
        self.written: dict[str, dict[str, Kind]] = {}
        """The files that the script has written so far, with any variables in them."""
        self.line = self._depth = 0
        self.is_workspace_cleared, self.folder = False, ""
        self.unreadable: set[str] = set()
        self.globals: set[tuple[str, str]] = set()
        self._ends: list[Value] = []
        self._started: set[tuple[str, str]] = set()

    # Statements

    def top_level(self, block: Sequence[m.Statement]) -> list[ast.stmt]:
        return self.block(block, is_top=True)

    def suite(self, block: m.Block) -> list[ast.stmt]:
        return self.filled(self.block(block))

    @staticmethod
    def filled(lines: list[ast.stmt]) -> list[ast.stmt]:
        is_code = (not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Name)) for s in lines)
        return lines if any(is_code) else [*lines, ast.Pass()]

    def block(self, block: Sequence[m.Statement], is_top: bool = False) -> list[ast.stmt]:
        lines: list[ast.stmt] = []
        previous = None
        for node, after in zip_longest(block, block[1:]):
            if previous and node.line > previous.end_line + 1:
                lines.append(blank_line())
            if isinstance(node, m.Comment):
                texts = node.text.split("\n")[_trails(previous, node) :]
                lines += comment("\n".join(texts)) if texts else []
            else:
                if isinstance(after, m.Comment) and _trails(node, after):
                    lines += comment(after.text.split("\n")[0])
                code = self._statement(node)
                if is_top:
                    lines += self.starts(
                        n for n in self.scope.recent if n not in self.scope.outputs
                    )
                    self.scope.recent.clear()
                lines += code
            previous = node
        return lines

    def _statement(self, node: m.Statement) -> list[ast.stmt]:
        if self.source is self.script:
            self.line = node.line
        try:
            match node:
                case m.Branches():
                    return control.branches(self, node)
                case m.For():
                    return control.for_loop(self, node)
                case m.While():
                    return control.while_loop(self, node)
                case m.Assignment():
                    lines = assignment(self, node)
                case m.Keyword():
                    lines = self._keyword(node)
                case _:
                    raise UntranslatableError("a nested function is not supported")
        except LeftOutError as reason:
            self._record(node, Status.LEFT_OUT, str(reason))
            return comment(f" Left out: {self._original(node)}".replace("\n", "\n "))
        except (UntranslatableError, InputError) as reason:
            for each in m.walk(node):
                for target in each.targets if isinstance(each, m.Assignment) else ():
                    name = indexing.root_of(target)
                    if isinstance(target, m.Name) or name not in self.scope:
                        self.scope[name] = UNKNOWN
            return self._refused(node, reason, self._original(node))
        self._record(node, Status.TRANSLATED)
        return lines

    @contextmanager
    def heading(self, node: m.Statement, before: list[ast.stmt]) -> Iterator[None]:
        """A branch or loop whose first line is refused still has its body translated."""
        try:
            yield
            self._record(node, Status.TRANSLATED)
        except (UntranslatableError, InputError) as reason:
            before += self._refused(node, reason, self.source.lines[node.line - 1].strip())

    def _keyword(self, node: m.Keyword) -> list[ast.stmt]:
        if node.word in ("break", "continue") and self.scope.loops:
            return statements(node.word)
        if node.word == "return" and not (self._depth and not self.scope.name):
            return functions.returning(self) if self.scope.name else statements("raise SystemExit")
        if node.word == "global" and not self._depth:
            # No other function may declare it, so it is a plain variable that starts empty.
            self.globals.update((self.scope.name, name) for name in node.names)
            new = [name for name in node.names if name not in self.scope]
            empty = made("np.zeros((0, 0))", MATRIX)
            return [line for name in new for line in indexing.assign(self, m.Name(name), empty)]
        for name in node.names:
            self.scope[name] = UNKNOWN
        raise UntranslatableError(f"{node.word} is not supported here")

    def _original(self, node: m.Statement) -> str:
        lines = self.source.lines[node.line - 1 : node.end_line]
        return "\n".join(line.strip()[:200] for line in lines)

    def _refused(self, node: m.Statement, reason: Exception, original: str) -> list[ast.stmt]:
        self._record(node, Status.UNSUPPORTED, str(reason))
        return refusal(f"{self.source.path.name}, line {node.line}", str(reason), original)

    def _record(self, node: m.Statement, status: Status, reason: str = "") -> None:
        if self.source is self.script:
            self.report.append(Statement(node.line, status, reason))
        elif status is Status.UNSUPPORTED:
            place = f"in {self.source.path.name}, line {node.line}"
            self.report.append(Statement(self.line, status, f"{place}: {reason}"))

    def advise(self, text: str) -> None:
        self.advice.append(Advice(self.line, text))

    @contextmanager
    def within(self, source: Source, scope: Scope) -> Iterator[None]:
        if self._depth >= MOST_NESTED_CALLS:
            raise UntranslatableError(f"calls are nested deeper than {MOST_NESTED_CALLS}")
        outer = self.source, self.scope, self.line, self._ends, self._depth
        self._depth += not (scope.name and source is self.script and not self.line)
        self.source, self.scope, self._ends = source, scope, []
        try:
            yield
        finally:
            self.source, self.scope, self.line, self._ends, self._depth = outer

    def inlined(self, script: Source) -> list[ast.stmt]:
        """A script that is called shares its caller's variables."""
        self.around.count_inlined(script)
        with self.within(script, self.scope):
            return comment(f" From {script.path.name}") + self.block(script.statements)

    # Expressions

    def value(self, node: m.Node, *, as_text: bool = False, as_string: bool = False) -> Value:
        """A string in double quotes passes only `as_text`, or `as_string` to be stored."""
        value = self.first(self._value(node))
        if value.kind.type == "string" and as_text:
            return value._replace(kind=replace(value.kind, type="text"))
        if value.kind.type == "mixture":
            raise UntranslatableError("this may be a string or a plot's handle, or something else")
        if value.kind.type == "graphic" or (value.kind.type == "string" and not as_string):
            raise UntranslatableError(f"this use of a {value.kind.type} is not supported")
        return value

    @staticmethod
    def first(value: Value) -> Value:
        if not value.parts:
            return value
        return made("a[0]", value.parts[0], a=value)._replace(is_fresh=value.is_fresh)

    def _value(self, node: m.Node) -> Value:
        if call := self.as_call(node, 1):
            return self.call(call)
        if special := properties.special_value(self, node):
            return special
        match node:
            case m.Number(number):
                return constant(number)
            case m.Text(text, is_string):
                return Value(
                    constant(text).code, Kind("string" if is_string else "text", constant=text)
                )
            case m.Name("end") if self._ends:
                # Each end repeats what it indexes, so a chain of them would double at every link.
                if any(islice(ast.walk(self._ends[-1].code), 300, None)):
                    raise UntranslatableError("this chain of indices is too long")
                return self._ends[-1]
            case m.Name(name) if name in self.scope:
                return Value(self.name(name), self.scope[name], is_fresh=False)
            case m.Operation("+", (_, _) as operands):
                return operators.plus([self.value(each, as_string=True) for each in operands])
            case m.Operation(sign, operands):
                return operators.operation(sign, [self.value(each) for each in operands])
            case m.Matrix(rows, is_cell):
                values = [[self.value(each) for each in row] for row in rows]
                return operators.braces(values) if is_cell else operators.brackets(values)
            case m.Index(base, arguments, has_braces):
                owner = self.value(base)
                if owner.kind.type == "function" and not has_braces:
                    return Value(ast.Call(owner.code, [self.value(a).code for a in arguments], []))
                return indexing.read(self, owner, node)
            case m.Field(base, name):
                return indexing.read_field(self.value(base), self.value(name, as_text=True))
            case m.Lambda():
                return functions.anonymous(self, node)
            case m.Handle(name):
                return functions.handle(self, name)
        what = node.kind if isinstance(node, m.Other) else "colon, end or ~ in this place"
        raise UntranslatableError(f"this is not supported: {what}")

    @contextmanager
    def ending_at(self, extent: Value) -> Iterator[None]:
        self._ends.append(extent)
        try:
            yield
        finally:
            self._ends.pop()

    def as_call(self, node: m.Node, n_outputs: int) -> Call | None:
        base, arguments = node, tuple[m.Node, ...]()
        if isinstance(node, m.Index) and not node.has_braces:
            base, arguments = node.base, node.arguments
        if isinstance(base, m.Name) and self._is_function(base.text):
            return Call(self, base.text, arguments, n_outputs)
        return None

    def _is_function(self, name: str) -> bool:
        return name not in (":", "end", "~") and self.variable(name) == ABSENT

    def call(self, call: Call) -> Value:
        if own := self.own_function(call.name):
            return functions.call_function(call, *own)
        if call.name in DRAWING - {"rng"} and not self.memory.names("draws"):
            self.memory.note("draws", str(self.line))
        if call.name in FUNCTIONS:
            return FUNCTIONS[call.name](call)
        if call.name in COMMANDS:
            raise call.refusal("with an output")
        hint = "" if call.nodes else ". If the script expects it, give a MAT-file as --workspace"
        raise UntranslatableError(
            f"{call.name} is neither a variable nor a supported function{hint}"
        )

    def own_function(self, name: str) -> tuple[Source, m.Function] | None:
        if name in self.source.functions:
            return self.source, self.source.functions[name]
        source = self.around.source(name)
        return (source, main) if source and (main := source.main) else None

    def own_script(self, name: str) -> Source | None:
        return None if self.own_function(name) else self.around.source(name)

    def may_draw(self, nodes: object) -> bool:
        """Whether leaving this out, or moving it, could change the stream."""
        found, seen = list(m.walk(nodes)), set[str]()
        for node in found:
            if isinstance(node, m.Assignment):
                seen.update(map(indexing.root_of, node.targets))
            elif isinstance(node, m.For | m.Lambda | m.Function):
                seen.update([node.variable] if isinstance(node, m.For) else node.parameters)
        for node in found:
            if not isinstance(node, m.Name | m.Handle):
                continue
            name = node.text if isinstance(node, m.Name) else node.name
            if self.scope[name].type == "function":
                return True
            if name not in seen and self._is_function(name):
                if own := self.own_function(name):
                    if self.around.may_draw(own[0]):
                        return True
                elif name in DRAWING or not (name in FUNCTIONS or name in COMMANDS):
                    return True
        return False

    # Variables

    def variable(self, name: str) -> Kind:
        """A name that the script has not surely set may come from the workspace."""
        kind = self.scope[name]
        is_open = not (kind.is_certain or self.scope.name or self.is_workspace_cleared)
        if is_open and name in self.around.workspace:
            self.memory.note("workspace", name)
            return self.scope.variables.maps[-1].setdefault(name, self.around.workspace[name])
        return kind

    def name(self, name: str) -> ast.Name:
        if not (name.isidentifier() and name.isascii() and name[0] != "_"):
            raise UntranslatableError(f"{name!r} is not a valid name")
        legal = name
        if name in RESERVED or name in self.memory.names("functions"):
            legal += "_"
            while legal in self.around.names:
                legal += "_"
        return ast.Name(legal)

    def function_name(self, name: str) -> str:
        taken = {each.name for each in self.definitions.values()}
        legal = name if name.isidentifier() and name.isascii() else "main"
        while legal in RESERVED or legal in taken:
            legal += "_function"
        self.memory.note("functions", legal)
        return legal

    def will_change(self, name: str) -> None:
        self.memory.note(("changed", self.scope.name), name)

    def changes(self, name: str) -> bool:
        return name in self.memory.names(("changed", self.scope.name))

    def needs_start(self, name: str) -> None:
        self.memory.note(("started", self.scope.name), name)

    def starts(self, names: Iterable[str]) -> list[ast.stmt]:
        """`name = None`, once, for a variable that is looked at before it surely has a value."""
        needed = self.memory.names(("started", self.scope.name))
        given = self.memory.names("workspace") if not self.scope.name else self.scope.parameters
        lines: list[ast.stmt] = []
        for name in sorted(needed.intersection(names)):
            if (self.scope.name, name) not in self._started and name not in given:
                self._started.add((self.scope.name, name))
                lines += statements("a = None", a=self.name(name))
        return lines

    @staticmethod
    def copied(value: Value) -> Value:
        kind = value.kind
        if kind.is_scalar or kind.type in ("text", "string", "function", "file", "record", "svm"):
            return value
        return made(
            "a.copy()" if kind.is_array and kind.is_certain else "deepcopy(a)", kind, a=value
        )


def _trails(node: m.Statement | None, after: m.Statement | None) -> bool:
    """A comment at the end of a line goes above the line."""
    is_pair = isinstance(node, m.Assignment) and isinstance(after, m.Comment)
    return bool(is_pair and node and after and after.line == node.end_line)
