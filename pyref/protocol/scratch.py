"""The folder that a script runs in: a mirror of the file system, filled as files are needed."""

import os
import re
import shutil
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

from pyref.core.errors import InputError
from pyref.protocol.scripts import Script

MOST_COPIED_ENTRIES = 2_000
MOST_COPIED_BYTES = 200 * 2**20
MOST_SEARCHED_ENTRIES = 100_000


class Scratch:
    """The script's folder is copied if it is small. Any other file is copied when it is opened."""

    def __init__(self, root: Path, script: Script) -> None:
        self.root, home = root, script.path.resolve().parent
        self.data_dir = (script.data_dir or home).resolve()
        self.folder = self._mirrored(home)
        self.script = self.folder / script.path.name
        self.folder.mkdir(parents=True)
        self._copy_if_small(home)
        self.script.write_bytes(_as_utf8(script))

    def for_writing(self, name: str) -> Path:
        """Where a write to `name` goes. A file of the user's is copied first, for an append."""
        original = self._original(name)
        self._bring(original, self._mirrored(original))
        return self._mirrored(original)

    def for_reading(self, name: str) -> tuple[Path | None, Path | None]:
        """The copy to read, if there is one, and its source if that was found only by its name."""
        original = self._original(name)
        copy, namesake = self._mirrored(original), None
        if not (os.path.exists(copy) or os.path.exists(original)):  # noqa: PTH110  (never raises)
            namesake = self._find_by_name(name)
            if namesake is None:
                return None, None
        self._bring(namesake or original, copy)
        return copy, namesake

    def _original(self, name: str) -> Path:
        path = Path(os.path.normpath(self.folder / os.path.expanduser(name)))  # noqa: PTH111
        return "/" / path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def _mirrored(self, original: Path) -> Path:
        return self.root / original.relative_to("/")

    def _bring(self, source: Path, copy: Path) -> None:
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            copy.mkdir(exist_ok=True)
        elif source.is_file() and not copy.exists():
            shutil.copyfile(source, copy)

    def _copy_if_small(self, home: Path) -> None:
        entries = list(islice(self._walk(home), MOST_COPIED_ENTRIES + 1))
        size = sum(path.stat().st_size for path in entries if path.is_file())
        if len(entries) <= MOST_COPIED_ENTRIES and size <= MOST_COPIED_BYTES:
            for path in entries:
                if os.access(path, os.R_OK):
                    self._bring(path, self._mirrored(path))

    def _walk(self, top: Path) -> Iterator[Path]:
        for parent, folders, files in os.walk(top):
            folders[:] = [f for f in folders if f[0] != "." and Path(parent, f) != self.root.parent]
            yield from (Path(parent, name) for name in (*folders, *files))

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in islice(self._walk(self.data_dir), MOST_SEARCHED_ENTRIES):
            found.setdefault(path.name.casefold(), []).append(path)
        return found

    def _find_by_name(self, name: str) -> Path | None:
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


def _as_utf8(script: Script) -> bytes:
    content = script.path.read_bytes()
    try:
        return content.decode(script.encoding).encode() if script.encoding else content
    except (UnicodeError, LookupError) as error:
        raise InputError(f"Cannot read {script.path} as {script.encoding}: {error}") from None
