"""Generated MATLAB, translated and run, against live Octave. Octave is not MATLAB."""

import random
import subprocess
import warnings

import numpy as np
import pytest
from scipy.io import loadmat

from pyref.migrate.matlab import translate
from pyref.migrate.options import Options

GIVEN = """A = [1 -2 3; 4 5.5 -6; 7 8 10]; B = [2 0 1; -1 2.5 2]; r = [3 1 2]; c = [2; 3; 1];
n = 2; h = -2.5; m = logical([1 0 1]); g = [1 NaN 3];
"""
ARRAYS = ["A", "B", "r", "c", "m", "g", "A", "r"]
LEAVES = [*ARRAYS, "n", "h", "2", "1", "0.5", "3", "true"]
OPERATORS = ["+", "-", "*", "/", ".*", "./", ".^", "^", "<", ">=", "==", "~=", "&", "|"]
FUNCTIONS = [
    *(f"{name}(#)" for name in ["sum", "mean", "max", "min", "median", "prod"]),
    *(f"{name}(#)" for name in ["cumsum", "abs", "round", "floor", "fix", "sort", "any", "all"]),
    *(f"{name}(#)" for name in ["numel", "length", "size", "find", "unique", "isnan", "diff"]),
    *("sum(#, 2)", "mean(#, 1)", "max(#, [], 2)", "min(#, #)", "mod(#, #)", "rem(#, 2)"),
    *("sort(#, 'descend')", "fliplr(#)", "repmat(#, 2, 1)", "reshape(#, [], 1)", "size(#, 2)"),
    *(
        "std(#, 1, 2)",
        "std(#)",
        "var(#)",
        "[#, #]",
        "[#; #]",
        "(#)",
        "(#)'",
        "(-#)",
        "(~#)",
        "(n:-1:0)",
        "(0:0.25:1)",
    ),
]
SUBSCRIPTS = [":", "1", "2", "n", "end", "end-1", "1:2", "2:end", "1:end-1", "end:-1:1", "n+1"]
SUBSCRIPTS += ["r", "c", "m", "[1 1]", "r > 1", "n:end", "4", "1:4", "n-2", "[1 2; 2 1]"]


SHARED_FAULTS = {"Octave:index-out-of-bounds", "Octave:bad-index", "Octave:nonconformant-args"}


def indexed(draw, name, extra=()):
    subscripts = draw.choices([*SUBSCRIPTS, *extra], k=draw.choice([1, 2]))
    return f"{name}({', '.join(subscripts)})"


def expression(draw, depth):
    """Operators come without brackets, so that precedence is tested."""
    choice = draw.random()
    if not depth or choice < 0.1:
        return draw.choice(LEAVES)
    if choice < 0.3:
        return indexed(draw, draw.choice(ARRAYS))
    if choice < 0.6:
        left, right = expression(draw, depth - 1), expression(draw, depth - 1)
        return f"{draw.choice(['', '', '', '-', '~'])}{left} {draw.choice(OPERATORS)} {right}"
    first, *rest = draw.choice(FUNCTIONS).split("#")
    return first + "".join(f"({expression(draw, depth - 1)})" + each for each in rest)


def program(draw):
    name, value = draw.choice(ARRAYS), expression(draw, 1)
    place = indexed(draw, "y", ["end+1", "5"])
    return draw.choice(
        [
            *[f"x = {expression(draw, 3)};"] * 3,
            f"x = {indexed(draw, name)};",
            f"y = {name}; {place} = {value}; x = [y(:); size(y)'; {name}(:)];",
            f"y = {name}; x = y'; {place} = 9;",
            f"y = []; {place} = {value}; x = y;",
            # Of a matrix, Octave may leave a column where MATLAB leaves a row.
            f"y = {name}; {place} = []; x = y{'(:)' * name.isupper()};",
            f"x = 1; for k = {expression(draw, 2)}\n x = x {draw.choice(OPERATORS)} k; end",
            f"x = 0; if {expression(draw, 2)}\n x = {value}; end; x = x' * x;",
            f"s.a = {name}; t = s; t.a(1) = 7; q = {{t, {value}}};"
            f"x = [s.a(1), q{{1}}.a(1), q{{2}}(:)'];",
        ]
    )


def in_octave(programs, folder):
    lines = [
        f"clear -x kept; {GIVEN}try\n{text}\nkept.x{i} = full(x);\n"
        f"catch fault, kept.fault{i} = [' ' fault.identifier]; end"
        for i, text in enumerate(programs)
    ]
    # Octave's own diagonal type, which A^0 gives, lacks implicit expansion.
    lines.insert(0, "optimize_diagonal_matrix(false);")
    (folder / "cases.m").write_text("\n".join([*lines, "save -v7 kept.mat -struct kept"]))
    command = ["octave-cli", "--norc", "cases.m"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=300)
    return loadmat(folder / "kept.mat")


def in_python(text, folder):
    """The value of x, or the error that was raised."""
    source = translate(GIVEN + text, Options(folder / "case.m", folder / "case.py")).source
    code, names = compile(source, "case.py", "exec"), {}
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(code, names)
    except (ValueError, IndexError, NotImplementedError, ZeroDivisionError) as error:
        return error
    return np.atleast_2d(names["x"]).astype(float)


@pytest.mark.parametrize(
    ("seed", "count"), [(1, 700), pytest.param(2, 5000, marks=pytest.mark.full)]
)
def test_generated_programs_agree_with_octave(octave_engine, tmp_path, seed, count):
    draw = random.Random(seed)
    programs = [program(draw) for _ in range(count)]
    kept, wrong, refused, n_valid = in_octave(programs, tmp_path), [], [], 0
    for number, text in enumerate(programs):
        ours, theirs = in_python(text, tmp_path), kept.get(f"x{number}")
        n_valid += theirs is not None
        if isinstance(ours, Exception):
            refused += [] if theirs is None else [(text, ours)]
        elif theirs is None:
            # Octave refuses some classes that MATLAB takes, so only these faults must be ours too.
            fault = kept[f"fault{number}"].item().strip()
            wrong += [(text, ours, fault)] if fault in SHARED_FAULTS else []
        elif not agree(ours, theirs):
            wrong.append((text, ours, theirs))
    assert not wrong, "\n".join(map(str, wrong))
    # What raises in Python alone: complex numbers, fractional matrix powers, singular systems.
    assert n_valid > count / 2
    assert len(refused) < n_valid / 20, "\n".join(map(str, refused))


def agree(ours, theirs):
    if ours.size == theirs.size == 0:  # Octave and MATLAB differ on the sizes of some empties
        return True
    return ours.shape == theirs.shape and np.allclose(ours, theirs, 1e-12, 1e-12, equal_nan=True)
