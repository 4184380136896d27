"""The variables of a MAT-file. SciPy trusts a file's counts and types, so we check them."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from pyref.core.errors import InputError
from pyref.tables.files import read_bytes

MOST_EXPANDED_BYTES = 250_000_000
MOST_ARRAYS = 200_000
MOST_NESTING = 50

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_BYTES_OF_TYPE = {1: 1, 2: 1, 3: 2, 4: 2, 5: 4, 6: 4, 7: 4, 9: 8, 12: 8, 13: 8, 16: 1, 17: 2, 18: 4}
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_COMPLEX = 0x800
_DAMAGE = (
    *(MatReadError, OSError, EOFError, TypeError, ValueError, LookupError, ArithmeticError),
    *(zlib.error, struct.error),
)

Element = tuple[int, memoryview]
"""A type's code, and the content."""


def read_variables(path: Path) -> dict[str, Any]:
    content = read_bytes(path)
    order = {b"IM": "<", b"MI": ">"}.get(content[_HEADER_BYTES - 2 : _HEADER_BYTES])
    if order is None or 0 in content[:4]:
        raise InputError("It is not a whole MAT-file of version 5 to 7.")
    if struct.unpack_from(f"{order}H", content, _HEADER_BYTES - 4)[0] >> 8 == 2:
        raise InputError("It has the format -v7.3. In MATLAB, save it again with -v7.")
    try:
        _Survey(order).file(memoryview(content)[_HEADER_BYTES:])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of variables that SciPy leaves as they are
            return loadmat(io.BytesIO(content), struct_as_record=False)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"It is not a whole MAT-file ({error}).") from error


class _Survey:
    """Walks the elements as the MAT-file format lays them out, and builds nothing."""

    def __init__(self, order: str) -> None:
        self._order, self._bytes, self._arrays = order, 0, 0

    def file(self, content: memoryview) -> None:
        for kind, part in self._elements(content, is_padded=False):
            self._matrix(self._expanded(part) if kind == _COMPRESSED else (kind, part), 0)

    def _elements(self, content: memoryview, is_padded: bool = True) -> Iterator[Element]:
        at = 0
        while at < len(content):
            kind, size = struct.unpack_from(f"{self._order}II", content, at)
            start, step = at + 8, 8 + size + -size % 8 * is_padded
            # Up to four bytes of plain data share the tag's eight.
            if is_padded and kind >> 16 and kind & 0xFFFF != _MATRIX:
                kind, size, start, step = kind & 0xFFFF, kind >> 16, at + 4, 8
            if start + size > min(len(content), at + step):
                raise ValueError("an element runs past its end")
            yield kind, content[start : start + size]
            at += step

    def _expanded(self, packed: memoryview) -> Element:
        stream = zlib.decompressobj()
        kind, size = struct.unpack(f"{self._order}II", stream.decompress(packed, 8))
        self._spend(n_bytes=size)
        content = stream.decompress(stream.unconsumed_tail, size + 1)
        if len(content) != size:
            raise ValueError("a variable is not of its stated size")
        return kind, memoryview(content)

    def _spend(self, n_bytes: int = 0, n_arrays: int = 0) -> None:
        self._bytes, self._arrays = self._bytes + n_bytes, self._arrays + n_arrays
        if self._bytes > MOST_EXPANDED_BYTES or self._arrays > MOST_ARRAYS:
            raise InputError(
                f"It expands beyond the limits of {MOST_EXPANDED_BYTES / 1e6:.0f} MB and "
                f"{MOST_ARRAYS:,} arrays. In MATLAB, save what is needed alone."
            )

    def _matrix(self, element: Element, depth: int) -> None:
        if element[0] != _MATRIX:
            raise ValueError("an array is missing")
        if depth > MOST_NESTING:
            raise InputError(f"It nests more than {MOST_NESTING} deep, which is the limit.")
        self._spend(n_arrays=depth == 0)
        if len(element[1]):
            parts = self._elements(element[1])
            n_inner = self._heading(parts)
            self._spend(n_arrays=n_inner)
            for _, inner in zip(range(n_inner), parts, strict=True):
                self._matrix(inner, depth + 1)

    def _heading(self, parts: Iterator[Element]) -> int:
        """Take an array's plain elements, and say how many arrays follow them."""

        def plain() -> Element:
            kind, content = next(parts, (0, memoryview(b"")))
            if kind not in _BYTES_OF_TYPE:
                raise ValueError("an element is missing, or of no known type")
            return kind, content

        flags, _ = struct.unpack(f"{self._order}II", plain()[1])
        kind, sizes, _ = flags & 0xFF, plain()[1], plain()
        if kind == _OPAQUE:  # it has three names where others have a shape and one
            plain()
            return 1
        shape = struct.unpack(f"{self._order}{min(len(sizes) // 4, 32)}I", sizes)
        count = math.prod(shape)
        if len(shape) < 2 or max(shape) > MOST_EXPANDED_BYTES or not _CELL <= kind <= _FUNCTION:
            raise ValueError("an array's class or shape is impossible")
        if kind in (_CELL, _FUNCTION):
            return count if kind == _CELL else 1
        if kind in (_STRUCT, _OBJECT):
            if kind == _OBJECT:
                plain()
            (name_length,) = struct.unpack(f"{self._order}I", plain()[1])
            n_fields = len(plain()[1]) // name_length
            self._spend(n_arrays=count + n_fields)
            return count * n_fields
        n_parts = (3 if kind == _SPARSE else 1) + (kind != _CHAR and bool(flags & _COMPLEX))
        stored = [
            len(content) // _BYTES_OF_TYPE[code]
            for code, content in (plain() for _ in range(n_parts))
        ]
        if kind == _CHAR:  # SciPy holds four bytes for each character, even for absent ones
            self._spend(n_bytes=3 * math.prod(filter(None, shape)))
        elif kind != _SPARSE and set(stored) != {count}:
            raise ValueError("an array's numbers do not fill its shape")
        return 0
