import random

import pytest

from pyref.core.errors import InputError
from pyref.syntax.matlab import nodes as m
from pyref.syntax.matlab import parse
from pyref.syntax.matlab.parser import MOST_CHARACTERS

pytest.importorskip("tree_sitter_matlab")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("-a^b", "-(a^b)"),
        ("a^b^c", "(a^b)^c"),
        ("a^b'", "(a^b)'"),
        ("2^-1*3", "(2^(-1))*3"),
        ("2.^a", "2 .^ a"),
        ("1./a", "1 ./ a"),
        ("~a == b & c | d && e", "((((~a) == b) & c) | d) && e"),
        ("1:n+1 < 3", "(1:(n+1)) < 3"),
        ("f((~a + 1))", "f((~a) + 1)"),
        ("[a -b, c - d; e' ...\n f]", "[a, (-b), (c - d); (e'), f]"),
        ("f(a, Name=2)", "f(a, 'Name', 2)"),
    ],
)
def test_expressions_group_as_in_matlab(written, meant):
    assert parse(f"x = {written};")[0].value == parse(f"x = {meant};")[0].value


def test_chains_read_from_the_left_and_commands_are_calls():
    chain, command = parse("s.a(2).b;\r\nload 'my data.mat' x")
    assert chain.value == m.Field(
        m.Index(m.Field(m.Name("s"), m.Text("a")), (m.Number(2),)), m.Text("b")
    )
    assert command.value == m.Index(m.Name("load"), (m.Text("my data.mat"), m.Text("x")))
    assert (chain.is_shown, command.is_shown, command.line) == (False, True, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = 1;\nb = (2;\nc = 3;", "Line 2"),
        ("a = 1;\n\nfor i = 1:3\n", "Line 3"),
        ("a = 1;\nb = a .+ 1;", "Line 2"),
        ("x = " + "(" * 500 + "1" + ")" * 500, "nested deeper"),
        ("x = " + "1 + " * 500 + "1", "nested deeper"),
        ("%" * (MOST_CHARACTERS + 1), "longer than"),
    ],
    ids=["bracket", "loop", "operator", "deep", "chained", "long"],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_any_run_of_tokens_parses_or_is_refused():
    tokens = [*"ab12()[]{}'\"=,;:.+-^~@%\n", "2.", "...", "if", "for", "end", "function", "else"]
    draw, outcomes = random.Random(1), set()
    for _ in range(1500):
        try:
            outcomes.add(type(parse(" ".join(draw.choices(tokens, k=draw.randint(1, 8))))))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {tuple, InputError}
