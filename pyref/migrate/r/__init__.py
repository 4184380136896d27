"""R in, Python out. `registry` says how to add a function."""

import ast
from typing import Any

from pyref.migrate import writing
from pyref.migrate.options import Options
from pyref.migrate.r import registry
from pyref.migrate.r.kinds import Form
from pyref.migrate.r.scopes import IMPORTS
from pyref.migrate.r.translator import Later, Translator
from pyref.migrate.translation import Translation, Variable
from pyref.syntax.r import parse

__all__ = ["translate"]


def translate(text: str, options: Options) -> Translation:
    registry.load_library()
    program = parse(text)
    plain: set[str] = set()
    while True:  # again, if a variable turns out to hold positions only some of the time
        known = len(plain)
        t = Translator(program, text, options, plain)
        t.run_all(program.statements, 1, text.count("\n") + 1, is_result=False)
        while t.finishers:
            t.finishers.pop(0)()
        if len(plain) == known:
            break
    advice = sorted({each for adviser in registry.ADVISERS for each in adviser(t, program)})
    variables = [
        Variable(name, t.names.of(name), kind.is_zero_based)
        for name, (kind, lost) in t.top.bindings.items()
        if not lost and kind.form is not Form.FUNCTION
    ]
    return Translation(_source(t), t.report(), advice, variables, list(dict.fromkeys(t.needs)))


class _Placing(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr):
            return node
        self.generic_visit(node)
        return node.body if isinstance(node, Later) else node


def _source(t: Translator) -> str:
    t.block = _Placing().visit(ast.Module(t.block, [])).body
    top = [each for code in t.preamble.values() for each in code]
    used = _names_in(top + t.block)
    if "rng" in used:
        seed = [] if t.options.seed is None else [writing.literal(t.options.seed)]
        kind = t.options.sample_kind
        sampler = [] if kind == "Rejection" else [ast.keyword("sample_kind", ast.Constant(kind))]
        top += writing.statements("rng = x", x=ast.Call(ast.Name("RRandom"), seed, sampler))
        used.add("RRandom")
    imports = {line for name, line in (IMPORTS | t.imports).items() if name in used}
    title = f"Translated from {t.options.script.name} by pyref."
    return writing.source_of(title, imports, [*top, writing.blank_line(), *t.block])


def _names_in(code: list[ast.stmt]) -> set[str]:
    return {each.id for each in ast.walk(ast.Module(code, [])) if isinstance(each, ast.Name)}
