import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyref.core.errors import InputError
from pyref.syntax.r import MAX_CHARACTERS, MAX_DEPTH, parse
from pyref.syntax.r.nodes import Comment, Name
from pyref.syntax.r.walking import walk


def names(text):
    return [n.text for each in parse(text).statements for n in walk(each) if isinstance(n, Name)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_statements_and_comments_keep_their_lines(ending):
    text = "\ufeff# top\nx <- c(1, # one\n  '#\n')\n\nif (x)\n  y; z |>\n f()"
    program = parse(text.replace("\n", ending))
    assert [(each.line, each.end_line) for each in program.statements] == [(2, 4), (6, 7), (7, 8)]
    assert program.comments == (Comment(1, " top"), Comment(2, " one"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-a ** b -> x", "<- x - ^ a b"),
        ("a |> f(k = _) |> g(b)", "g f a b"),
        ("{if (a) b\nelse c}", "{ if a b c"),
        ("a\n-b", "a - b"),
        ("(a\n-b)", "( - a b"),
        ("a[[b[c]]]", "[[ a [ b c"),
    ],
)
def test_trees(text, expected):
    assert names(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("if (a) b\nelse c", "Line 2 .* 'else' is unexpected"),
        ("\nf(a,\nb\n", r"Line 2 .* \( is never closed"),
        ("\nx <- 'a\n\n", "Line 2 .* ' is never closed"),
        ('read.csv("C:\\data.csv")', "Line 1 .* not an escape"),
        ("x <-", "ends too soon"),
        ("f(_)", "_ must be"),
        ("a < b < c", "one comparison follows another"),
        ("(" * 10**6, "50 brackets"),
        ("-" * 10**6 + "a", "10,000 tokens"),
        ("a" + "+a" * (MAX_DEPTH + 1), "100 calls"),
        ("if (a) b else " * 1000 + "c", "100 calls"),
        ("1" * 10**5, "400 characters"),
        (" " * (MAX_CHARACTERS + 1), "2,000,000 characters"),
    ],
    ids=range(13),
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@given(st.text("ar1eLx_.'\"`\\()[]{}<-|>=,;%#\n ", max_size=30))
def test_any_text_is_read_or_refused_with_its_line(text):
    try:
        lines = [each.end_line for each in parse(text).statements]
    except InputError as error:
        lines = [int(str(error).split()[1])]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)
