"""A script's strings, comments, prose and name stay text, whatever they hold."""

import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyref.migrate.migration import translate
from pyref.migrate.options import Options

PIECES = [
    *"'\"\\{}#%; \t\f\v\x1c\x85\u2028\u2029\u202eé",
    *('"""', "'''", "\\n", "\\u000a", "\\N{", "{planted()}", "planted()", "import planted"),
    *("coding: utf-7", "+AAo-planted()", "fmt: off", "ruff: noqa", "isort: skip_file", "type: ("),
]
one_line = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
many_lines = st.lists(st.sampled_from([*PIECES, "\n"]), max_size=8).map("".join)


def in_r(text):
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\u{ord(c):04x}" for c in text)
    return f'"{"".join(escaped)}"'


def in_matlab(text):
    return "'" + text.replace("'", "''") + "'"


def compiled(name, script):
    """The tree, read as Python reads a file, so that a comment could name an encoding."""
    options = Options(Path(name), Path("out.py"))
    tree = ast.parse(translate(script, options).source.encode())
    code = [node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.alias)]
    assert not any("planted" in ast.unparse(node) for node in code)
    return tree


def values_of(tree):
    names = {}
    exec(compile(tree, "out.py", "exec"), names)
    return names


@given(many_lines, one_line)
def test_in_r(text, remark):
    script = f"# {remark}\n#{remark}\nx <- {in_r(text)} # {remark}\ny <- 1\n"
    found = values_of(compiled(f"a{text}.R", script))
    assert (found["x"], found["y"]) == (text, 1)


@given(many_lines, one_line)
def test_in_r_markdown(prose, remark):
    document = f"{prose}\n```{{r}}\ny <- 1\n```\n```{{r, eval=FALSE}}\n{remark}\n```\n{prose}"
    assert values_of(compiled("a.Rmd", document))["y"] == 1


@given(one_line, one_line)
def test_in_matlab(text, remark):
    script = f"% {remark}\n%{{\nA {remark}\n%}}\nx = {in_matlab(text)}; % {remark}\ny = 1;\n"
    found = values_of(compiled(f"a{text}.m", script))
    assert (found["x"], found["y"]) == (text, 1)


@pytest.mark.parametrize("name", ["a.R", "a.m"])
@given(one_line, one_line)
def test_in_what_is_unsupported(name, text, remark):
    if name == "a.R":
        function = "unheard " + text.replace("\\", "")
        script = f"x <- `{function}`( # {remark}\n{in_r(text)})\n"
    else:
        script = f"x = unheard( ... {remark}\n{in_matlab(text)});\n"
    with pytest.raises(NotImplementedError):
        values_of(compiled(name, script))
