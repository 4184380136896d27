"""Exporting from R the data sets that a translation needs."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pyref.core.errors import PyrefError
from pyref.core.paths import write_atomically
from pyref.migrate.options import Options
from pyref.migrate.translation import Translation
from pyref.protocol import open_engine
from pyref.protocol.scripts import Script

_EXPORT = re.compile(r"Export ([A-Za-z][\w.]*) to .* In R: (.+)")


def export_data_sets(options: Options, translation: Translation, deadline: float) -> list[Path]:
    """Run the lines of R that its needs give. A need that cannot be met stays in the report."""
    asked = [found.groups() for found in map(_EXPORT.fullmatch, translation.needs) if found]
    lines = {options.data_folder / f"{name}.RData": line for name, line in asked}
    lines = {path: line for path, line in lines.items() if not path.exists()}
    if lines:
        with suppress(PyrefError, OSError):
            _export(lines, deadline)
    return [path for path in lines if path.exists()]


def _export(lines: dict[Path, str], deadline: float) -> None:
    with TemporaryDirectory() as folder, open_engine("r", deadline=deadline) as engine:
        script = Path(folder, "export.R")
        # For a set that it cannot find, R only warns, and would save an empty file.
        tries = [f"try({{{line}}})" for line in lines.values()]
        script.write_text("\n".join(["options(warn = 2)", *tries]), "utf-8")
        with engine.record(Script(script)) as recording:
            for path in lines:
                if (saved := recording.folder / path.name).exists():
                    write_atomically(path, saved.read_bytes())
