"""Variables, and what one pass over a script leaves for the next.

A loop's later rounds and a function's later calls change what is known at their start. So the
whole script is translated again until nothing new is learned, which takes about three passes.
"""

import builtins
import keyword
from collections import ChainMap
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce

from pyref.migrate.matlab.kinds import ABSENT, UNKNOWN, Kind, join

MOST_CAREFUL_PASSES = 8
IMPORTS = {
    "MatlabRandom": "from pyref import MatlabRandom",
    "Path": "from pathlib import Path",
    "deepcopy": "from copy import deepcopy",
    "matlab": "from pyref import matlab",
    "ml": "from pyref.matlab import runtime as ml",
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "pyref": "import pyref",
    "time": "import time",
}
RESERVED = {*IMPORTS, *keyword.kwlist, *dir(builtins), "DATA", "stream"}

Kinds = dict[str, Kind]


@dataclass
class Memory:
    passes: int = 0
    has_learned: bool = False
    _kinds: dict[Hashable, Kinds] = field(default_factory=dict)
    _names: dict[Hashable, set[str]] = field(default_factory=dict)

    def kinds(self, place: Hashable) -> Kinds:
        return self._kinds.setdefault(place, {})

    def widen(self, place: Hashable, name: str, kind: Kind) -> None:
        known = self.kinds(place)
        joined = join(known.get(name, kind), kind)
        if joined != known.get(name):
            is_late = self.passes >= MOST_CAREFUL_PASSES
            known[name] = join(joined, replace(UNKNOWN, is_certain=False)) if is_late else joined
            self.has_learned = True

    def names(self, place: Hashable) -> set[str]:
        return self._names.setdefault(place, set())

    def note(self, place: Hashable, name: str) -> None:
        self.has_learned |= name not in self.names(place)
        self.names(place).add(name)


@dataclass
class Scope:
    """The script's variables, or one function's."""

    name: str
    outputs: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    variables: ChainMap[str, Kind] = field(default_factory=ChainMap)
    returned: Kinds = field(default_factory=dict)
    loops: list[Kinds] = field(default_factory=list)
    """For each open loop, all that has been assigned within it."""
    recent: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Kind:
        return self.variables.get(name, ABSENT)

    def __setitem__(self, name: str, kind: Kind) -> None:
        self.variables[name] = kind
        self.recent.append(name)
        for loop in self.loops:
            loop[name] = join(loop.get(name, kind), kind)

    def __contains__(self, name: str) -> bool:
        return self[name] != ABSENT

    @contextmanager
    def branch(self) -> Iterator[Kinds]:
        """Assignments within are collected, and then undone."""
        changes: Kinds = {}
        self.variables = self.variables.new_child(changes)
        try:
            yield changes
        finally:
            self.variables = self.variables.parents

    def merge(self, branches: list[Kinds]) -> None:
        for name in dict.fromkeys(name for changes in branches for name in changes):
            self[name] = reduce(join, (changes.get(name, self[name]) for changes in branches))
