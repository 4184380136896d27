"""The R parser against R's own `parse()`: the same tree, to the last bit, or a refusal by both."""

import os
import random
import re
import struct
import subprocess

import pytest

from pyref.core.errors import InputError
from pyref.syntax.r import parse
from pyref.syntax.r.nodes import Call, Constant, Name

# Reads one program a line, in hexadecimal, and writes each tree in the form of `shown`.
SHOW = r"""
hex <- function(bytes) paste(bytes, collapse = "")
text <- function(x) hex(charToRaw(x))
bits <- function(x) if (is.nan(x)) "NaN" else hex(writeBin(as.double(x), raw(), endian = "big"))
parts <- function(x) paste(vapply(seq_along(x), function(i) {
  empty <- identical(x[[i]], quote(expr = ))
  paste0(if (!is.null(names(x))) text(names(x)[i]), "=", if (!empty) show(x[[i]]))
}, ""), collapse = ",")
show <- function(x) {
  if (is.null(x)) "NULL"
  else if (is.name(x)) paste0("name:", text(as.character(x)))
  else if (is.call(x) && identical(x[[1]], as.name("function")))
    paste0("function(", parts(as.list(x[[2]])), ")", show(x[[3]]))
  else if (is.call(x)) paste0(show(x[[1]]), "(", parts(as.list(x)[-1]), ")")
  else paste0(typeof(x), ":", if (is.character(x) && !is.na(x)) text(x)
    else if (is.na(x) && !is.nan(x)) "NA" else bits(if (is.complex(x)) Im(x) else x))
}
for (line in readLines(file("stdin"))) {
  at <- seq(1, nchar(line), 2)
  code <- rawToChar(as.raw(strtoi(substring(line, at, at + 1), 16)))
  tree <- tryCatch(parse(text = code, keep.source = FALSE), error = function(e) NULL)
  cat(if (is.null(tree)) "refused" else paste(vapply(tree, show, ""), collapse = ";"), "\n")
}
"""
DEPARSE = """
space <- asNamespace("%s")
for (name in ls(space)) if (typeof(space[[name]]) == "closure")
  cat(charToRaw(paste(deparse(space[[name]]), collapse = "\n")), "\n", sep = "")
"""
ATOMS = ["a", "b.c", ".d", "é1", "...", "..1", "`x y`", r"`a\`b`", "T", "TRUE", "NULL", "NA"]
ATOMS += ["NA_integer_", "NA_character_", "Inf", "NaN", "1", "1.", ".5", "2L", "1e3L", "1.5L", "3i"]
ATOMS += ["0x1F", "0xAL", "0x1.8p1", "1e-3", "3000000000L", "'s'", '"t\nu"', "break", "next"]
ATOMS += [r'"\t\"\101\x41"', r"'\u00e9\U{1F600}'", r'r"(a\")"', "R'--[a]-']--'", "p::f", "p:::'f'"]
INFIX = "+ - * / ^ ** : %% %in% < <= == != & && | || ~ <- <<- -> ->> = := ?"
FORMS = [f"# {operator} #" for operator in INFIX.split()] + [f"{sign} #" for sign in "+-!~?"]
FORMS += ["( # )", "{ # ; # }", "{ # \n # }", "{ }", "f ( )", "# ( # , k = # )", "f ( , 'k' = )"]
FORMS += ["# [ # , ]", "# [ ]", "# [[ # ]]", "# $ a", "# $ 'a'", "# @ a", "repeat #", "'f' ( # )"]
FORMS += ["if ( # ) #", "if ( # ) # else #", "for ( i in # ) #", "while ( # ) #", "\\ ( ) #"]
FORMS += ["function ( a , b = # , ... ) #", "# |> f ( # )", "# |> f ( k = _ )", "# |> _ $ a [ # ]"]


def rscript(code, given=""):
    command = ["Rscript", "--vanilla", "-e", "eval(parse(text = Sys.getenv('CODE')))"]
    environment = {**os.environ, "CODE": code, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        command, input=given, env=environment, capture_output=True, text=True, check=True
    )
    return [line.strip() for line in done.stdout.splitlines()]


def hexed(text):
    return text.encode(errors="surrogateescape").hex()


def parts(arguments):
    return ",".join(f"{hexed(name or '')}={shown(v) if v else ''}" for name, v in arguments)


def shown(node):
    if isinstance(node, Name):
        return f"name:{hexed(node.text)}"
    if isinstance(node, Call):
        return f"{shown(node.function)}({parts(node.arguments)})"
    if not isinstance(node, Constant):
        return f"function({parts(node.parameters)}){shown(node.body)}"
    if node.value is None:
        return "NULL" if node.kind == "NULL" else f"{node.kind}:NA"
    if node.kind == "character":
        return f"character:{hexed(node.value)}"
    value = node.value.imag if node.kind == "complex" else node.value
    return f"{node.kind}:{struct.pack('>d', value).hex() if value == value else 'NaN'}"


def ours(program):
    try:
        return ";".join(map(shown, parse(program).statements))
    except InputError:
        return "refused"


def compared(programs):
    """R's trees, once ours have been held to them."""
    theirs = rscript(SHOW, "".join(f"{hexed(program)}\n" for program in programs))
    differing = [(p, tree) for p, tree in zip(programs, theirs, strict=True) if ours(p) != tree]
    assert [program for program, tree in differing if tree != "refused"] == []
    if differing:
        # R refuses some line breaks that we allow: after `\`, and after an `if` within brackets.
        broken = [program for program, _ in differing]
        assert all(re.search(r"\\( # else)?\n|[(\[].*if.*\n", p, re.DOTALL) for p in broken)
        assert len(broken) < len(programs) / 100
    return theirs


def generated(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(ATOMS)
    words = [generated(rng, depth - 1) if w == "#" else w for w in rng.choice(FORMS).split(" ")]
    gaps = rng.choices([" ", "\n", " # else\n\n"], [30, 2, 1], k=len(words))
    return "".join(word + gap for word, gap in zip(words, gaps, strict=True))


def test_generated_programs(r_engine):
    rng = random.Random(1)
    trees = compared([generated(rng, rng.randint(1, 4)) for _ in range(3000)])
    assert 0.1 < trees.count("refused") / len(trees) < 0.5


def test_numbers_have_rs_last_bit(r_engine):
    rng = random.Random(2)
    numbers = [f"{rng.uniform(0, 100):.{rng.randint(0, 20)}f}" for _ in range(10_000)]
    numbers += [f"{rng.random():.{rng.randint(1, 18)}f}e{rng.randint(-99, 99)}" for _ in range(999)]
    compared(["\n".join(numbers[start : start + 10]) for start in range(0, len(numbers), 10)])


@pytest.mark.parametrize(
    "package", ["splines", *(pytest.param(p, marks=pytest.mark.full) for p in ("stats", "caret"))]
)
def test_the_functions_of_a_package(r_engine, package):
    trees = compared([bytes.fromhex(line).decode() for line in rscript(DEPARSE % package)])
    assert len(trees) - trees.count("refused") > 30
