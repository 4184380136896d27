"""Finding by its name a file that a script places on another machine."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

from pyref.core.errors import InputError

MOST_SEARCHED_ENTRIES = 100_000


def visible_entries(top: Path, skipped: Path | None = None) -> Iterator[Path]:
    for parent, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name[0] != "." and Path(parent, name) != skipped]
        yield from (Path(parent, name) for name in (*folders, *files))


@dataclass(frozen=True)
class FileFinder:
    folder: Path
    skipped: Path | None = None

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in islice(visible_entries(self.folder, self.skipped), MOST_SEARCHED_ENTRIES):
            found.setdefault(path.name.casefold(), []).append(path)
        return found

    def find(self, name: str) -> Path | None:
        """The file of that name, in any case, whose folders match most of those in `name`."""
        wanted = re.split(r"[\\/]+", name.casefold())[::-1]

        def likeness(path: Path) -> int:
            pairs = zip(wanted, reversed(path.parts), strict=False)
            return len(list(takewhile(lambda pair: pair[0] == pair[1].casefold(), pairs)))

        namesakes = [path for path in self._by_name.get(wanted[0], []) if path.is_file()]
        best = max(map(likeness, namesakes), default=0)
        closest = sorted(path for path in namesakes if likeness(path) == best)
        if len(closest) > 1:
            raise InputError(
                f"{name} could be {closest[0]} or {closest[1]}. Name its folder with --data-dir."
            )
        return closest[0] if closest else None
