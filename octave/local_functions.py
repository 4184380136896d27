"""A copy of a script that Octave can call, whatever its name and wherever its functions are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    rb"""
      [%\#].* | \.\.\..*                     # comments
    | (?<![\w)\]}.'])'(?:[^']|'')*'          # after a value, a quote is a transpose
    | "(?:[^"]|"")*"
    | (?P<code> \.?\w+ | \S )
    """,
    re.VERBOSE,
)
_OPENERS = {b"function", b"if", b"for", b"parfor", b"while", b"switch", b"try", b"spmd"}
_CLOSERS = {b"end", *(b"end" + word for word in _OPENERS), b"end_try_catch"}
_ARGUMENTS_BLOCK = re.compile(rb"\s*arguments\s*(\(\w+\))?\s*(%.*)?$")


class Runnable(NamedTuple):
    text: bytes
    period: int = 0
    """If the script was made a function: its number of lines, plus the one put before them."""

    def original_line(self, line: int) -> int:
        return (line - 1) % self.period if self.period and line else line


def runnable(script: bytes, name: str) -> Runnable:
    """A script with local functions becomes a function file, in which they are subfunctions.

    Octave defines a script's function only on reaching it, and forgets it at `clear all`.
    The text appears twice, first without the functions' lines and then with them alone.
    """
    lines = script.removeprefix(b"\xef\xbb\xbf").splitlines()
    words = list(_words(lines))
    inside = _lines_of_functions(words, len(lines))
    if not inside or words[0][1] == b"function":
        return Runnable(b"\n".join([*lines, b""]))
    body = [b"" if number in inside else line for number, line in enumerate(lines)]
    functions = [line if number in inside else b"" for number, line in enumerate(lines)]
    header = f"function {name}(), __workspace__();".encode()
    footer = b"__variables__(); end"
    return Runnable(b"\n".join([header, *body, footer, *functions, b""]), len(lines) + 1)


def _lines_of_functions(words: list[tuple[int, bytes]], count: int) -> set[int]:
    inside: set[int] = set()
    depth, first = 0, None
    for number, word in words:
        if word == b"function" and first is None:
            depth, first = 0, number
        depth += (word in _OPENERS or word == b"arguments") - (word in _CLOSERS)
        if first is not None and depth == 0:
            inside.update(range(first, number + 1))
            first = None
    return inside if first is None else inside | set(range(first, count))


def _words(lines: list[bytes]) -> Iterator[tuple[int, bytes]]:
    """The tokens outside comments, text and brackets, each with its zero-based line."""
    brackets = comments = 0
    for number, line in enumerate(lines):
        comments += line.strip() == b"%{"
        if comments:
            comments -= line.strip() == b"%}"
            continue
        for word in filter(None, (token["code"] for token in _TOKEN.finditer(line))):
            brackets += (word in b"([{") - (word in b")]}")
            if brackets == 0 and (word != b"arguments" or _ARGUMENTS_BLOCK.match(line)):
                yield number, word
