"""Variables: what each holds at a point of the script, and its name in Python."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from operator import is_not
from typing import NamedTuple

from pyref.migrate.r.kinds import UNKNOWN, Form, Kind

IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "r": "from pyref import r",
    "caret": "from pyref import caret",
    "models": "from pyref import models",
    "Path": "from pathlib import Path",
    "RRandom": "from pyref import RRandom",
}
_RESERVED = {*IMPORTS, *keyword.kwlist, *dir(builtins), "rng", "n_jobs", "DATA", "__file__"}


class Names:
    """Gives each of the author's names a legal one of its own, the same wherever it can be."""

    def __init__(self, originals: Iterable[str]) -> None:
        originals = sorted(originals)
        self._python = {
            name: name for name in originals if name == _legal(name) and name not in _RESERVED
        }
        self._taken = _RESERVED | set(self._python)
        for name in originals:
            self.of(name)

    def of(self, original: str) -> str:
        if original not in self._python:
            self._python[original] = name = self.unused(original)
            self._taken.add(name)
        return self._python[original]

    def unused(self, wish: str) -> str:
        name = _legal(wish)
        while name in self._taken:
            name += "_"
        return name

    def own(self, wish: str) -> str:
        """A name for the translation's own use: the same for the same wish."""
        key = f"\0{wish}"
        if key not in self._python:
            self._python[key] = name = self.unused(wish)
            self._taken.add(name)
        return self._python[key]


def _legal(name: str) -> str:
    name = re.sub(r"\W", "_", unicodedata.normalize("NFKC", name))
    if not name.isidentifier():
        name = "_" + re.sub(r"\W", "_", name, flags=re.ASCII)
    return name


class Binding(NamedTuple):
    kind: Kind
    lost: str = ""
    """Why Python does not have the value, if it does not."""


Bindings = dict[str, Binding]


@dataclass
class Scope:
    """The top level, or one call of a function."""

    parent: "Scope | None" = None
    bindings: Bindings = field(default_factory=dict)
    locals: set[str] = field(default_factory=set)
    """Every name that the function may set."""
    renamed: dict[str, str] = field(default_factory=dict)
    borrowed: set[str] = field(default_factory=set)
    """Locals that are read from outside before they are set, which Python does not allow."""
    outer: set[str] = field(default_factory=set)
    """What it sets by `<<-`."""
    results: list[Kind] = field(default_factory=list)
    is_visible: bool = False
    """Whether R prints what it returns."""

    def holder(self, name: str) -> "Scope | None":
        if name in self.bindings:
            return self
        return self.parent.holder(name) if self.parent else None


def joined(one: Bindings, other: Bindings, mixed: set[str]) -> Bindings:
    """Where two paths meet. `mixed` gains the names that are zero-based on only one."""
    both = one | other
    # Nearly all bindings are shared, and a long script has thousands, so C finds the others.
    for name in list(compress(one, map(is_not, one.values(), both.values()))):
        mine, theirs = one[name], both[name]
        if mine.kind.is_zero_based != theirs.kind.is_zero_based:
            mixed.add(name)
        lost = mine.lost or theirs.lost
        kind = UNKNOWN if lost else theirs.kind.joined(mine.kind)
        if Form.FUNCTION in (mine.kind.form, theirs.kind.form) and kind is UNKNOWN:
            kind, lost = Kind(Form.FUNCTION), lost or f"`{name}` may be one of several things"
        both[name] = Binding(kind, lost)
    return both
