"""The files that a translated script reads and writes, so that it never replaces an input."""

from pathlib import Path, PureWindowsPath

from pyref.core.errors import InputError
from pyref.core.finding import FileFinder

__all__ = ["find_file", "output_path"]

_inputs: set[Path] = set()
_outputs: dict[Path, PureWindowsPath] = {}


def input_path(file: str | Path) -> Path:
    path = Path(file)
    if path.resolve() not in _outputs:
        _inputs.add(path.resolve())
    return path


def find_file(folder: Path, name: str, after_setwd: str = "") -> Path:
    """What the script itself wrote under that name, or else the file in the data folder."""
    if _outputs.get(local_path(name).resolve()) == PureWindowsPath(name):
        return local_path(name)
    if after_setwd:
        name = PureWindowsPath(after_setwd, name).as_posix()
    path = folder / name
    return path if path.is_file() else FileFinder(folder).find(name) or path


def local_path(name: str | Path) -> Path:
    """A path that leads out of the working directory keeps only its last part."""
    path = PureWindowsPath(name)
    is_outside = path.anchor or ".." in path.parts or str(path).startswith("~")
    return Path(path.name) if is_outside else Path(*path.parts)


def output_path(file: str | Path) -> Path:
    """Where to write. A Path stands as it is, and the original's text goes by `local_path`."""
    path = file if isinstance(file, Path) else local_path(file)
    if path.resolve() in _inputs:
        raise InputError(
            f"Writing {path} would replace an input. Run the script from another folder, "
            "or give the output another name."
        )
    if _outputs.setdefault(path.resolve(), PureWindowsPath(file)) != PureWindowsPath(file):
        raise InputError(f"{file} and another output would both be written to {path}.")
    return path
