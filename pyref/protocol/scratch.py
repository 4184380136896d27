"""The folder that a script runs in: a mirror of the file system, filled as files are needed."""

import os
import shutil
from itertools import islice
from pathlib import Path

from pyref.core.errors import InputError
from pyref.core.finding import FileFinder, visible_entries
from pyref.protocol.scripts import Script

MOST_COPIED_ENTRIES = 2_000
MOST_COPIED_BYTES = 200 * 2**20


class Scratch:
    """The script's folder is copied if it is small. Any other file is copied when it is opened."""

    def __init__(self, root: Path, script: Script) -> None:
        self.root, home = root, script.path.resolve().parent
        self._finder = FileFinder((script.data_dir or home).resolve(), root.parent)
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
            namesake = self._finder.find(name)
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
        entries = list(islice(visible_entries(home, self.root.parent), MOST_COPIED_ENTRIES + 1))
        size = sum(path.stat().st_size for path in entries if path.is_file())
        if len(entries) <= MOST_COPIED_ENTRIES and size <= MOST_COPIED_BYTES:
            for path in entries:
                if os.access(path, os.R_OK):
                    self._bring(path, self._mirrored(path))


def _as_utf8(script: Script) -> bytes:
    content = script.path.read_bytes()
    try:
        return content.decode(script.encoding).encode() if script.encoding else content
    except (UnicodeError, LookupError) as error:
        raise InputError(f"Cannot read {script.path} as {script.encoding}: {error}") from None
