"""The text of a file that genFunction wrote, as its constants and its functions' statements.

Layout and comments are dropped. Nothing else is, so that a reader can insist on every statement.
"""

import re
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.errors import InputError

MOST_STATEMENTS = 2000
_LONGEST_STATEMENT = 1000

_CONSTANT = re.compile(
    r"[\s;]*+(b\d+|[IL]W\d+_\d+|[xy]\d+_step\d+[._]\w+)[ \t]*=[ \t]*(?:\[([^][]*+)\]|([^\s;]+))"
    r"[ \t]*[;\n]",
    re.ASCII,
)
_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_ROW = re.compile(rf"\s*+{_NUMBER}(?:(?:\s*+,\s*+|\s++){_NUMBER})*+\s*+", re.ASCII)


class Source(NamedTuple):
    heading: str
    constants: dict[str, Floats]
    statements: list[str]
    """The rest, with a space only between two words."""


def not_generated(what: str) -> InputError:
    return InputError(
        f"It is not what genFunction writes for a supported network: {what}. "
        "Only one feed-forward chain of layers, in a file that has not been edited, can be read."
    )


def read_source(text: str) -> Source:
    heading, _, rest = _without_comments(text).lstrip().partition("\n")
    if "tapdelay" in rest:
        raise InputError("A network with time delays is not supported.")
    constants: dict[str, Floats] = {}
    at = 0
    while found := _CONSTANT.match(rest, at):
        if found[1] in constants or len(constants) > MOST_STATEMENTS:
            raise not_generated(f"{found[1]} is set twice, or is one constant too many")
        constants[found[1]], at = _matrix(found[1], found[2] or found[3] or ""), found.end()
    return Source(";".join(_statements(heading)), constants, _statements(rest[at:]))


def _without_comments(text: str) -> str:
    kept, depth = [], 0
    for line in re.split(r"\r\n?|\n", text):
        depth += line.strip() == "%{"
        if depth:
            depth -= line.strip() == "%}"
            continue
        code, continued, _ = line.partition("%")[0].partition("...")
        kept.append(code + (" " if continued else "\n"))
    return "".join(kept)


def _matrix(name: str, text: str) -> Floats:
    rows = [row for row in re.split(r"[;\n]", text) if row.strip()]
    if not all(map(_ROW.fullmatch, rows)):
        raise not_generated(f"{name} is not made of plain numbers")
    cells = [row.replace(",", " ").split() for row in rows]
    if len(set(map(len, cells))) > 1:
        raise not_generated(f"the rows of {name} differ in length")
    return np.array(cells, float) if cells else np.empty((0, 1))


def _statements(code: str) -> list[str]:
    statements: list[str] = []
    for line in re.finditer(r"[^;\s][^;\n]*", code):
        if len(statements) > MOST_STATEMENTS or len(line[0]) > _LONGEST_STATEMENT:
            raise not_generated("it has too much code")
        tight = re.sub(r"(?<![\w.]) | (?![\w.])", "", " ".join(line[0].split()))
        tight = re.sub(r"(?<=\d) (?=\./)", "", tight)
        # Older releases write a short `if` on one line.
        statements += filter(
            None, tight.split(",", 1) if tight.startswith("if~isCellX,") else [tight]
        )
    return statements
