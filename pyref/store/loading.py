"""The ways in and out. Each imports its reader when called, so opening one kind loads no other."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyref.core.errors import InputError, require_choice
from pyref.core.paths import write_atomically

if TYPE_CHECKING:
    from pyref.store.about import About

ENDING = ".pyref"


def save(
    model: Any, path: str | PathLike[str], *, provenance: Mapping[str, Any] | None = None
) -> None:
    """Write a fitted model, or a list or dictionary of them, to a `.pyref` file.

    `provenance` is the user's own account of the model, in values that JSON can hold.
    """
    from pyref.store.model_file import file_content

    path = Path(path)
    if path.suffix.lower() != ENDING:
        raise InputError(f"A model file's name must end in {ENDING}, unlike {path.name!r}.")
    write_atomically(path, file_content(model, provenance or {}))


def load(path: str | PathLike[str], variable: str | None = None) -> Any:
    """The model saved in a file, ready to predict. `variable` chooses among several."""
    path = Path(path)
    require_choice("kind of model file", path.suffix.lower(), _READERS)
    with _naming(path):
        return _READERS[path.suffix.lower()](path, variable)


def describe(path: str | PathLike[str]) -> "About":
    """A `.pyref` file's inputs, training ranges and provenance, without building its model."""
    from pyref.store.about import About
    from pyref.store.container import read_parts

    with _naming(Path(path)):
        return About.parse(read_parts(Path(path)).about)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from error


def _own_file(path: Path, variable: str | None) -> Any:
    from pyref.store.model_file import read_model

    return read_model(path, variable)


def _mat_file(path: Path, variable: str | None) -> Any:
    from pyref.store.mat_network import read_network

    return read_network(path, variable)


def _generated_file(path: Path, variable: str | None) -> Any:
    from pyref.store.generated_network import read_function

    return read_function(path, variable)


def _r_file(path: Path, variable: str | None) -> Any:
    from pyref.store.r_files import read_model

    return read_model(path, variable)


_READERS = {
    ENDING: _own_file,
    ".mat": _mat_file,
    ".m": _generated_file,
    **dict.fromkeys((".rds", ".rdata", ".rda"), _r_file),
}
