"""What migrating one script gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class UntranslatableError(Exception):
    """Raised within a translator, with the reason. The statement becomes a line that raises."""


class Status(StrEnum):
    TRANSLATED = "translated"
    LEFT_OUT = "left out"
    UNSUPPORTED = "unsupported"


class Statement(NamedTuple):
    line: int
    status: Status
    reason: str = ""


class Advice(NamedTuple):
    """Something that harms the script's result, such as a missing seed."""

    line: int
    text: str


class Variable(NamedTuple):
    """A variable of the script's top level, as the translation holds it."""

    original: str
    python: str
    is_zero_based: bool = False
    """It holds positions, each 1 less than in the original."""
    is_transposed: bool = False


@dataclass
class Translation:
    source: str
    statements: list[Statement]
    advice: list[Advice] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    """What the user must do before it can run, such as exporting a data set."""
    reads: list[Path] = field(default_factory=list)
    """Other source files that went into it."""

    @property
    def is_whole(self) -> bool:
        return all(each.status is not Status.UNSUPPORTED for each in self.statements)
