"""Migrating a script, or a folder of them, to files."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from pyref.core.errors import InputError, MissingExtraError, PyrefError, require_count
from pyref.core.paths import require_apart, require_writable, write_atomically
from pyref.migrate.checking.findings import Check
from pyref.migrate.formatting import formatted
from pyref.migrate.options import Options
from pyref.migrate.outputs import destinations, require_unedited, stamped
from pyref.migrate.translation import Status, Translation
from pyref.protocol.scripts import Script
from pyref.syntax import rmarkdown
from pyref.tables.files import read_text

Export = Callable[[Options, Translation], list[Path]]

_R_SEEDS, _MATLAB_SEEDS = (1 - 2**31, 2**31 - 1), (0, 2**32 - 1)


@dataclass
class Migration:
    """One script. It has a translation, which was written, or else an error."""

    options: Options
    original: str = ""
    translation: Translation | None = None
    error: str = ""
    exported: list[Path] = field(default_factory=list)
    check: Check | None = None

    @property
    def tally(self) -> dict[Status, int]:
        statements = self.translation.statements if self.translation else []
        counts = Counter(each.status for each in statements)
        return {status: counts[status] for status in Status}

    @property
    def status(self) -> int:
        """The command's exit status."""
        if self.translation is None:
            return 2
        return max(int(not self.translation.is_whole), self.check.status if self.check else 0)

    @property
    def outcome(self) -> str:
        if self.translation is None:
            return "not migrated"
        if not self.translation.is_whole:
            return "has gaps"
        if self.check is None:
            return "translated"
        return "verified" if self.check.passed else "failed verification"

    def __str__(self) -> str:
        if self.translation is None:
            return f"{self.options.script} was not migrated. {self.error}"
        counts = ", ".join(f"{count:,} {status}" for status, count in self.tally.items())
        return f"{self.options.script} → {self.options.output}: {counts}."


def migrate(
    source: Script, output: Path | None = None, *, force: bool = False, export: Export | None = None
) -> Iterator[Migration]:
    """Translate and write each script at `source.path`, which may be a folder. None is run.

    `force` replaces a file even if it was edited. A fault in one script of a folder is reported in
    its `Migration`. `export` may meet a translation's needs, and gives the files that it made.
    """
    if source.data_dir and not source.data_dir.is_dir():
        raise InputError(f"There is no folder {source.data_dir}.")
    if source.workspace and not source.workspace.is_file():
        raise InputError(f"There is no file {source.workspace}.")
    is_folder = source.path.is_dir()
    for script, destination in destinations(source.path, output).items():
        is_matlab = script.suffix.lower() == ".m"
        if source.workspace and not (is_matlab or is_folder):
            raise InputError("--workspace is for MATLAB scripts.")
        options = Options(
            script,
            destination,
            source.data_dir or (source.path if is_folder else None),
            source.seed,
            source.sample_kind,
            source.workspace if is_matlab else None,
            source.encoding,
        )
        done = Migration(options)
        try:
            done.original = read_text(script, options.encoding)
            translation = translate(done.original, options)
            while export and (made := export(options, translation)):
                done.exported += made
                translation = translate(done.original, replace(options))  # it looks for files anew
            done.translation = _written(translation, options, force)
        except Exception as error:
            is_expected = isinstance(error, PyrefError | OSError)
            if not is_folder or isinstance(error, MissingExtraError):
                raise
            done.error = str(error) if is_expected else f"pyref has a fault: {error!r}"
        yield done


def translate(text: str, options: Options) -> Translation:
    """The formatted translation of a script's text. Its language goes by `options.script`."""
    suffix = options.script.suffix.lower()
    if options.seed is not None:
        require_count("seed", options.seed, *(_MATLAB_SEEDS if suffix == ".m" else _R_SEEDS))
    if suffix in rmarkdown.SUFFIXES:
        text = rmarkdown.r_code(text, keep_prose=True)
    try:
        with _without_collection():
            translator = import_module(f"pyref.migrate.{'matlab' if suffix == '.m' else 'r'}")
            translation: Translation = translator.translate(text, options)
        return replace(translation, source=formatted(translation.source))
    except RecursionError:
        raise InputError(f"{options.script} is nested too deeply.") from None


@contextmanager
def _without_collection() -> Iterator[None]:
    """Trees are many objects that all stay alive, so looking for garbage only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _written(translation: Translation, options: Options, force: bool) -> Translation:
    inputs = [options.script, *translation.reads, *filter(None, [options.workspace])]
    require_apart(inputs, [options.output])
    require_writable(options.output.parent)
    if not force:
        require_unedited(options.output)
    write_atomically(options.output, stamped(translation.source))
    return translation
