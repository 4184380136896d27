"""The R translator's frame, without R: what it reports, what it refuses, and how its code reads."""

import pkgutil
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from pyref import r
from pyref.core.errors import InputError
from pyref.migrate.options import Options
from pyref.migrate.r import registry, translate
from pyref.migrate.r.arguments import matched
from pyref.migrate.translation import Status, UntranslatableError
from pyref.syntax.r import parse


def translated(text, **options):
    return translate(text, Options(Path("script.R"), Path("script.py"), **options))


def run(text, **options):
    space = {}
    exec(translated(text, **options).source, space)
    return space


def unsupported(text):
    statements = translated(text).statements
    return {each.line: each.reason for each in statements if each.status is Status.UNSUPPORTED}


def test_nothing_is_declared_twice():
    registry.load_library()
    assert registry.CLASHES == []
    modules = [each.name for each in pkgutil.iter_modules(r.__path__)]
    names = [n for m in modules for n in getattr(import_module(f"pyref.r.{m}"), "__all__", ())]
    assert [name for name, count in Counter(names + modules).items() if count > 1] == []


def test_arguments_match_by_name_then_by_its_start_then_by_position():
    (call,) = parse("f(1, preProc = 2, x = 3, 4, la = 5)").statements
    named, dots = matched("f", ["x", "y", "preProcess", "...", "last"], call.arguments)
    assert {name: node.value for name, node in named.items()} == {"x": 3, "y": 1, "preProcess": 2}
    assert [(name, node.value) for name, node in dots] == [(None, 4), ("la", 5)]
    with pytest.raises(UntranslatableError, match="several"):
        matched("f", ["label", "last"], call.arguments[4:])


def test_what_depends_on_an_unsupported_statement_is_unsupported():
    found = unsupported("x <- 1:3\nx[2] <- mystery()\ny <- x + 1\nx <- 5\nz <- x")
    assert list(found) == [2, 3]
    assert "line 2" in found[3]
    with pytest.raises(NotImplementedError, match="line 1: mystery"):
        run("mystery()")


@pytest.mark.parametrize(
    "text",
    [
        "mean(1:9, trim = 0.2)",
        "quantile(1:9, 0.5, type = 6)",
        "x <- if (runif(1) > 2) 1 else mystery()",
        "f <- function(x) mystery(x); f(1)",
        "f <- function(a, b) b - a; f(runif(1), runif(1))",
        "f <- function(a) 1; f(runif(1))",
        "ifelse(c(TRUE, TRUE), 1, runif(2))",
        "if (runif(1) > 0.5) sum <- function(x) 1 else sum <- function(x) 2; sum(3)",
        "set.seed(1, kind = 'Wichmann-Hill')",
        "f <- function(x, y = x) { x <- 2; y }; f(1)",
    ],
)
def test_what_could_give_other_numbers_is_refused(text):
    assert 1 in unsupported(text)


def test_drawn_rows_are_plain_positions():
    translation = translated(
        "d <- data.frame(x = 1:9)\nid <- sample(1:nrow(d), 4)\nd$y <- 2\nd[id, ]"
    )
    assert "id_ = rng.sample_positions(len(d), 4)" in translation.source
    assert "d.iloc[id_]" in translation.source
    assert [each.original for each in translation.variables if each.is_zero_based] == ["id"]


def test_comments_and_blank_lines_are_kept_in_order():
    text = (
        "# first\nx <- 1 # second\n\nfor (i in 1:2) { # third\n  # fourth\n  x <- x + i\n}\n# last"
    )
    assert translated(text).source.split("\n\n\n")[-1].strip().splitlines() == [
        *("# first", "# second", "x = 1", "", "for i in range(1, 3):", "    # third"),
        *("    # fourth", "    x = x + i", "# last"),
    ]


def test_names_and_strings_stay_text():
    space = run("`x = 1; y` <- \"'); z = ('\"\nd <- data.frame(a = 1)\nd$`b=print(1)` <- 2")
    assert space["x___1__y"] == "'); z = ('"
    assert list(space["d"]) == ["a", "b=print(1)"]
    assert not {"x", "y", "z"} & set(space)


def test_only_the_top_level_prints(capsys):
    run("x <- 1/3\nx\n(y <- 2)\ninvisible(3)\nfor (i in 1:2) i\nf <- function() { 4; 5 }\nf()")
    assert capsys.readouterr().out.split() == ["0.3333333", "2", "5"]


def test_a_factor_refuses_names_that_it_has_not_kept():
    with pytest.raises(InputError, match="keeps no names"):
        run("factor(c(p = 1, q = 2))['p']")


def test_the_seed_option_starts_the_stream():
    assert run("x <- runif(1)", seed=42)["x"] == run("set.seed(42); x <- runif(1)")["x"]


def test_one_function_serves_calls_of_different_kinds():
    source = translated("f <- function(x) x + 1\nf(2.5)\nf(c(a = 1))\nf(list(1)[[1]])").source
    assert source.count("def ") == 1
