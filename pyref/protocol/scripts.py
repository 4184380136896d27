"""A user's own script, and what an engine records while it runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pyref.protocol.results import Results


@dataclass(frozen=True)
class Script:
    """A script, and the help that it needs to run unedited.

    Parameters
    ----------
    data_dir : where to look, by name, for files that are not where the script says. By default,
        the script's own folder.
    seed : seeds the stream before the script starts.
    sample_kind : "Rounding" gives the `sample` of R before 3.6.
    workspace : a .mat file whose variables a MATLAB script expects.
    encoding : that of the script's text, if it is not UTF-8.
    keeps_variables : whether the recording holds the script's final variables.
    is_tight : whether every support vector fit is solved as exactly as the engine can.
    """

    path: Path
    data_dir: Path | None = None
    seed: int | None = None
    sample_kind: Literal["Rejection", "Rounding"] = "Rejection"
    workspace: Path | None = None
    encoding: str | None = None
    keeps_variables: bool = False
    is_tight: bool = False


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Note(NamedTuple):
    place: Place
    text: str


@dataclass(frozen=True)
class Foreign:
    """Stands in for an argument that Python has no form of, such as a function."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


@dataclass(frozen=True)
class Call:
    """One modelling call. `outcome` and `uses` serve only until the next call is asked for."""

    place: Place
    function: str
    inputs: dict[str, Any] = field(default_factory=dict)
    """The data that reached it, its arguments and the stream's state, as plain values."""
    outcome: Callable[[], Results] | str = "pyref does not have this function."
    """Gives what the call returned. Text says instead why it cannot be checked."""
    uses: Iterable["Call"] = ()
    """The later calls on the model that it fitted, such as predictions."""


@dataclass(frozen=True)
class Recording:
    """A script's run. The calls are read one at a time, so memory does not grow with them."""

    calls: Iterable[Call]
    notes: list[Note]
    """What was switched off, or found elsewhere."""
    error: Note | None
    output: str
    """The end of what the script printed."""
    seconds: float
    folder: Path
    """The scratch folder that it ran in."""
    variables: Callable[[], dict[str, Any]] = dict
    """Reads the final variables, if they were kept. Each is an array, a `Categorical`, a table, a
    model's `Results`, a `Foreign`, or a list or dictionary of those."""
    is_unseeded: bool = False
    """The script drew from a stream that nobody had seeded. Known if its variables were kept."""
