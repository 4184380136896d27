"""Where translations go, and which files they may replace."""

import hashlib
import sys
from collections import Counter
from pathlib import Path

from pyref.core.errors import InputError
from pyref.core.finding import visible_entries
from pyref.syntax import rmarkdown

SUFFIXES = (".r", *rmarkdown.SUFFIXES, ".m")

_STAMP = b"\n# pyref migrate will not replace this file once it is edited. Checksum: "
# A file of such a name would be imported in the module's place by every script beside it.
_MODULES = sys.stdlib_module_names | {
    *("pyref", "numpy", "pandas", "scipy", "sklearn", "matplotlib", "numba", "joblib"),
    *("statsmodels", "formulaic", "xgboost", "torch"),
}


def destinations(source: Path, output: Path | None) -> dict[Path, Path]:
    """For a script, or for each one in a folder, the file that its translation goes to."""
    if not source.exists():
        raise InputError(f"There is no file or folder {source}.")
    if not source.is_dir():
        if source.suffix.lower() not in SUFFIXES:
            raise InputError(f"{source} is not a .R, .Rmd, .qmd or .m script.")
        if output is None or output.is_dir():
            return _named([source], source.parent, output or source.parent)
        if output.suffix != ".py":
            raise InputError(f"The output {output} must be a .py file, or an existing folder.")
        if output.stem in _MODULES:
            raise InputError(f"{output} would hide Python's module {output.stem}. Rename it.")
        return {source: output}
    if output and (output.is_file() or output.suffix == ".py"):
        raise InputError(f"{source} is a folder, so the output {output} must be one too.")
    scripts = [
        path
        for path in sorted(visible_entries(source))
        if path.suffix.lower() in SUFFIXES and path.name[0] != "." and not path.is_dir()
    ]
    if not scripts:
        raise InputError(f"{source} holds no .R, .Rmd, .qmd or .m script.")
    return _named(scripts, source, output or source)


def _named(scripts: list[Path], top: Path, folder: Path) -> dict[Path, Path]:
    """A name that two would share, or that a module has, keeps its ending, as in fit_m.py."""
    stems = Counter(str(path.with_suffix("")).casefold() for path in scripts)
    found: dict[Path, Path] = {}
    for path in scripts:
        is_free = stems[str(path.with_suffix("")).casefold()] == 1 and path.stem not in _MODULES
        stem = path.stem
        if not is_free:
            stem += f"_{path.suffix[1:]}"
            while stems[name := str(path.with_name(stem)).casefold()]:
                stem += "_"
            stems[name] += 1
        found[path] = folder / path.relative_to(top).with_name(f"{stem}.py")
    return found


def stamped(source: str) -> bytes:
    content = source.encode()
    return content + _STAMP + _checksum(content) + b"\n"


def require_unedited(path: Path) -> None:
    if not path.exists():
        return
    whole = path.read_bytes().replace(b"\r\n", b"\n")
    content, _, checksum = whole.rpartition(_STAMP)
    if whole and checksum.strip() != _checksum(content):
        raise InputError(
            f"{path} was edited, or pyref did not write it. Choose another output, or use --force."
        )


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content.strip()).hexdigest()[:16].encode()
