"""What lies around a script: other .m files, data files and the workspace. Each is read once."""

import ast
from pathlib import Path, PureWindowsPath

from pyref.core.errors import InputError
from pyref.migrate.matlab.calls import DRAWING
from pyref.migrate.matlab.functions import Source
from pyref.migrate.matlab.kinds import CELL, STRUCT, TEXT, UNKNOWN, Kind
from pyref.migrate.options import Options
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.tables.files import read_text

MOST_INLINED_LINES = 200_000
_KINDS = {"char": TEXT, "cell": CELL, "struct": STRUCT, "object": Kind("net")}


class Surroundings:
    def __init__(self, script: Source, options: Options) -> None:
        self.options, self.names = options, set(script.names)
        self._beside = {path.stem: path for path in options.script.parent.glob("*.m")}
        self._beside.pop(options.script.stem, None)
        self.sources: dict[str, Source] = {}
        self._saved: dict[Path, dict[str, Kind]] = {}
        self._inlined_lines = 0
        self.workspace = self.saved_kinds(options.workspace) if options.workspace else {}

    def source(self, name: str) -> Source | None:
        if name in self._beside and name not in self.sources:
            path = self._beside[name]
            try:
                self.sources[name] = Source.of(path, read_text(path, self.options.encoding))
            except InputError as error:
                raise UntranslatableError(f"{path.name} cannot be read. {error}") from error
            self.names |= self.sources[name].names
        return self.sources.get(name)

    def may_draw(self, source: Source) -> bool:
        names = source.names
        is_random = any(n in DRAWING or "rand" in n or n.endswith("rnd") for n in names)
        return is_random or any(name in self._beside for name in names - {source.path.stem})

    def count_inlined(self, script: Source) -> None:
        self._inlined_lines += len(script.lines)
        if self._inlined_lines > MOST_INLINED_LINES:
            raise UntranslatableError("the scripts call one another too often")

    def saved_kinds(self, path: Path) -> dict[str, Kind]:
        if path not in self._saved:
            from pyref.matlab.runtime.files import variables_in  # it loads the models

            self._saved[path] = {name: _kind(*about) for name, about in variables_in(path).items()}
        return self._saved[path]

    def find(self, name: str, endings: tuple[str, ...] = ()) -> Path | None:
        tried = [name] if PureWindowsPath(name).suffix else [name + e for e in (*endings, "")]
        return next(filter(None, map(self.options.find, tried)), None)

    def path_code(self, path: Path) -> ast.expr:
        path, folder = path.resolve(), self.options.data_folder
        return expression("DATA / name", name=relative(path, folder))

    def output_name(self, name: str) -> str:
        """Outputs go to the working directory, under a name that none of the user's files has."""
        path = Path(PureWindowsPath(name).name)
        return f"{path.stem}-migrated{path.suffix}" if self.options.find(name) else path.name


def relative(path: Path, start: Path) -> str:
    shared = next((each for each in (start, *start.parents) if path.is_relative_to(each)), None)
    if shared is None or shared == Path(shared.anchor):
        return path.as_posix()
    return Path(*[".."] * len(start.relative_to(shared).parts), path.relative_to(shared)).as_posix()


def _kind(size: tuple[int, ...], name: str) -> Kind:
    """One number is not taken for a scalar, since the file may be replaced."""
    if name in ("double", "logical"):
        return Kind(name.replace("double", "number"), None if size == (1, 1) else "matrix")
    return _KINDS.get(name, UNKNOWN)
