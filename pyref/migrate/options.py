"""What a translator is told."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pyref.core.finding import FileFinder


@dataclass(frozen=True)
class Options:
    """As for `Script`, with the file that the translation will be written to."""

    script: Path
    output: Path
    data_dir: Path | None = None
    seed: int | None = None
    sample_kind: Literal["Rejection", "Rounding"] = "Rejection"
    workspace: Path | None = None
    encoding: str | None = None

    @property
    def data_folder(self) -> Path:
        return (self.data_dir or self.script.parent).resolve()

    def find(self, name: str) -> Path | None:
        """The file that the script means: where it says, or else by name in the data folder."""
        beside = self.script.parent / name
        return beside.resolve() if len(name) < 255 and beside.is_file() else self._finder.find(name)

    @cached_property
    def _finder(self) -> FileFinder:
        return FileFinder(self.data_folder)
