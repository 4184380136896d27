"""From a file to its raw objects: the compression and the headers."""

import bz2
import gzip
import lzma
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from pyref.core.errors import InputError
from pyref.store.r_files.limits import Allowance
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.serialized import Parser

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_WORKSPACE_MARKS = (b"RDX2\n", b"RDX3\n")
_OTHER_FORMATS = (b"A\n", b"A\r", b"B\n", b"RDA", b"RDB", b"RDX1", b"\x28\xb5\x2f\xfd")
_PIECE = 2**20
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError),
    *(EOFError, OSError, lzma.LZMAError, struct.error, zlib.error),
)


def read_raw(path: str | PathLike[str]) -> dict[str, RObject]:
    """A workspace's objects by name, or the one object of an .rds file under the name ""."""
    with Path(path).open("rb") as file, refusing_damage("It is not a whole R data file"):
        allowance = Allowance(Path(path).stat().st_size)
        opener = _OPENERS.get(file.peek()[:2])
        stream = opener(file) if opener else file
        is_workspace = _read_mark(stream)
        content = bytearray()
        while piece := stream.read(_PIECE):
            allowance.spend(len(piece))
            content += piece
        saved = Parser(content, allowance).read()
        return dict(saved.items()) if is_workspace else {"": saved}


def _read_mark(stream: Any) -> bool:
    """Whether `save` wrote the file, and not `saveRDS`."""
    mark = stream.read(2)
    if mark == b"X\n":
        return False
    mark += stream.read(5)
    if mark[:5] in _WORKSPACE_MARKS and mark[5:] == b"X\n":
        return True
    if mark.startswith(_OTHER_FORMATS):
        raise InputError(
            "It was saved as text, with zstd or in another rare form. "
            "In R, save it again with the default options."
        )
    raise InputError("It was not written by R's saveRDS or save.")


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Any part of a file can be of the wrong type or size, and each is the same fault to a user."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{message} ({error}).") from error
