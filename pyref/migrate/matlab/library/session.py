"""The seed, the screen, the clock and the workspace."""

import ast

from pyref.migrate.matlab.calls import Call, LeftOutError, command, function
from pyref.migrate.matlab.kinds import ABSENT, SCALAR, UNKNOWN, Value, as_scalar, called, made
from pyref.migrate.writing import statements


@command("clc close format warning echo more pause beep addpath rmpath parpool nntraintool diary")
def _idle(call: Call) -> list[ast.stmt]:
    raise LeftOutError("it only affects the MATLAB session")


@command("cd")
def _cd(call: Call) -> list[ast.stmt]:
    call.translator.folder = call.word(0) or ""
    raise LeftOutError("files are found by name")


@command("rng")
def _rng(call: Call) -> list[ast.stmt]:
    call.expect(1, 2)
    t, word = call.translator, call.word(0)
    if (len(call.nodes) == 2 and call.word(1) != "twister") or word not in (
        None,
        "default",
        "shuffle",
    ):
        raise call.refusal("with another generator than twister")
    if word == "shuffle":
        t.advise("rng('shuffle') gives another result on every run. Give rng a number.")
        return statements("stream.state = MatlabRandom().state")
    t.memory.note("seeds", str(t.line))
    return statements("stream.rng(seed)", seed=0 if word else as_scalar(call.value(0)).code)


@command("clear clearvars")
def _clear(call: Call) -> list[ast.stmt]:
    t, words = call.translator, [call.word(at) or "?" for at in range(len(call.nodes))]
    kept = words[1:] if words[:1] == ["-except"] else []
    is_all = bool(kept) or not words or words[0] in ("all", "variables")
    if not all(word.isidentifier() for word in kept or words):
        raise call.refusal()
    for name in kept:
        t.variable(name)
    t.is_workspace_cleared |= is_all and not t.scope.name
    lines: list[ast.stmt] = []
    for name in [n for n in (list(t.scope.variables) if is_all else words) if n not in kept]:
        if name in t.scope:
            # It may be filled again part by part, and must not keep its old parts.
            lines += statements("a = None", a=t.name(name)) if t.changes(name) else []
            t.scope[name] = ABSENT
    if not lines:
        raise LeftOutError("nothing needs clearing")
    return lines


@command("disp display")
def _disp(call: Call) -> list[ast.stmt]:
    call.expect(1)
    return statements("print(a)", a=call.value(0).code)


@command("fprintf")
def _fprintf(call: Call) -> list[ast.stmt]:
    call.expect(1, 99)
    return [ast.Expr(called("ml.fprintf", UNKNOWN, *call.values()).code)]


@command("error")
def _error(call: Call) -> list[ast.stmt]:
    call.expect(1, 99)
    return [
        ast.Raise(
            called("RuntimeError", UNKNOWN, called("ml.sprintf", UNKNOWN, *call.values())).code
        )
    ]


@command("tic")
def _tic(call: Call) -> list[ast.stmt]:
    call.expect(0)
    return statements("_started = time.perf_counter()")


@function("tic cputime")
def _clock(call: Call) -> Value:
    call.expect(0)
    return made("time.perf_counter()" if call.name == "tic" else "time.process_time()", SCALAR)


@function("toc")
def _toc(call: Call) -> Value:
    call.expect(0, 1)
    return made(
        "time.perf_counter() - a", SCALAR, a=call.value(0) if call.nodes else made("_started")
    )
