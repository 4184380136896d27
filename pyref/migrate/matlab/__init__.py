"""A MATLAB script as Python."""

import ast
from contextlib import suppress

from pyref.core.errors import InputError
from pyref.migrate.matlab.advice import advice_on
from pyref.migrate.matlab.functions import Source, define
from pyref.migrate.matlab.kinds import ABSENT, UNKNOWN
from pyref.migrate.matlab.library.files import loading
from pyref.migrate.matlab.scopes import IMPORTS, Memory
from pyref.migrate.matlab.surroundings import Surroundings, relative
from pyref.migrate.matlab.translator import Translator
from pyref.migrate.options import Options
from pyref.migrate.translation import Advice, Translation, UntranslatableError, Variable
from pyref.migrate.writing import blank_line, expression, source_of, statements
from pyref.syntax.matlab import nodes as m

__all__ = ["translate"]

_NO_SEED = (
    "No seed is set before this draw, so the result depends on what ran earlier in the MATLAB "
    "session. The translation starts {}. Call rng(1), or any other seed, first."
)


def translate(text: str, options: Options) -> Translation:
    script = Source.of(options.script, text)
    around, memory = Surroundings(script, options), Memory(has_learned=True)
    try:
        while memory.has_learned:
            memory.has_learned, memory.passes = False, memory.passes + 1
            body = _whole(t := Translator(script, around, memory))
        used = {n.id for line in body for n in ast.walk(line) if isinstance(n, ast.Name)}
        head = _head(used, options)
        used |= {n.id for line in head for n in ast.walk(line) if isinstance(n, ast.Name)}
        imports = [line for name, line in IMPORTS.items() if name in used]
        source = source_of(f"Translated from {options.script.name} by pyref.", imports, head + body)
    except UntranslatableError as error:  # in the first line of a function
        raise InputError(f"The script cannot be translated: {error}.") from error
    except RecursionError:
        raise InputError("The script's calls and blocks are nested too deeply.") from None
    return Translation(
        source,
        sorted(t.report, key=lambda each: each.line),
        sorted({*t.advice, *advice_on(script), *_seed_advice(memory, options)}),
        _variables(t),
        reads=[each.path for each in around.sources.values()],
    )


def _whole(t: Translator) -> list[ast.stmt]:
    script, workspace = t.script, t.around.options.workspace
    expected = sorted(t.memory.names("workspace"))
    kinds = {name: t.around.workspace[name] for name in expected}
    body = loading(t, t.around.path_code(workspace), kinds) if workspace and expected else []
    body += t.top_level(script.statements)
    is_run = script.main is not None and not script.main.parameters
    run = _run_main(t, script.main) if script.main and is_run else []
    for node in script.functions.values():
        if id(node) not in t.definitions:
            define(t, script, node, [UNKNOWN] * len(node.parameters))
    defined = [line for each in t.definitions.values() for line in each.code]
    shown = statements("plt.show()") if t.canvas.is_used and (is_run or not script.main) else []
    if script.main:
        guard = ast.If(expression("__name__ == '__main__'"), run + shown, [])
        return [*body, *defined, *([guard] if run else [])]
    return [*defined, *body, *([blank_line(), *shown] if shown else [])]


def _run_main(t: Translator, main: m.Function) -> list[ast.stmt]:
    definition = define(t, t.script, main, [])
    call = ast.Call(ast.Name(definition.name), [], [])
    for name, kind in zip(main.outputs, definition.outputs, strict=True):
        t.scope[name] = kind
    names: list[ast.expr] = [t.name(each) for each in main.outputs]
    targets = [ast.Tuple(names)] if len(names) > 1 else names
    return [ast.Assign(list(targets), call) if names else ast.Expr(call)]


def _head(used: set[str], options: Options) -> list[ast.stmt]:
    lines: list[ast.stmt] = []
    if "DATA" in used:
        folder = relative(options.data_folder, options.output.resolve().parent)
        lines += statements("DATA = Path(__file__).resolve().parent / folder", folder=folder)
    if "stream" in used:
        lines += statements("stream = MatlabRandom(seed)", seed=options.seed or 0)
    return [*lines, blank_line()]


def _seed_advice(memory: Memory, options: Options) -> list[Advice]:
    start = "as a new session does" if options.seed is None else f"from seed {options.seed}"
    draws, seeds = (list(map(int, memory.names(each))) for each in ("draws", "seeds"))
    if not draws or any(line <= draws[0] for line in seeds):
        return []
    return [Advice(draws[0], _NO_SEED.format(start))]


def _variables(t: Translator) -> list[Variable]:
    """MATLAB leaves the first output of a function that it runs in `ans`."""
    found = []
    for name, kind in t.scope.variables.items():
        with suppress(UntranslatableError):
            if kind != ABSENT and kind.type != "graphic":
                is_result = t.script.main and (name,) == t.script.main.outputs[:1]
                found.append(Variable("ans" if is_result else name, t.name(name).id))
    return found
