"""R's XDR serialisation, versions 2 and 3: see "Serialization Formats" in "R Internals"."""

import struct
from collections.abc import Callable, Generator
from typing import Any, TypeAlias

import numpy as np

from pyref.core.errors import InputError
from pyref.store.r_files.altrep import expanded
from pyref.store.r_files.limits import MOST_NESTING, Allowance
from pyref.store.r_files.objects import NULL, RObject

Steps: TypeAlias = Generator[None, RObject, RObject]
"""Reads an object with parts. Each `yield` is answered with the next object in the file."""

_INTEGER = struct.Struct(">i").unpack_from
_TWO_INTEGERS = struct.Struct(">ii").unpack_from

_HAS_ATTRIBUTES, _HAS_TAG, _LATIN_1, _UTF_8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15
_SYMBOL, _TEXT, _BYTE_CODE, _REFERENCE = 1, 9, 21, 255
_SHARED_CELL, _CELL_REFERENCE, _CELLS_WITH_ATTRIBUTES = 244, 243, (239, 240)
_CELLS = {2: "pairlist", 6: "language", 17: "pairlist"}
_ARRAYS: dict[int, tuple[str, np.dtype]] = {
    10: ("logical", np.dtype(">i4")),
    13: ("integer", np.dtype(">i4")),
    14: ("double", np.dtype(">f8")),
    15: ("complex", np.dtype(">c16")),
    24: ("raw", np.dtype("u1")),
}
_CONSTANTS = {
    254: NULL,
    **dict.fromkeys([241, 242, 250, 253], RObject("environment")),
    **dict.fromkeys([251, 252], RObject("symbol", "")),  # a missing argument, an unbound value
}


class Parser:
    """Keeps its own stack, since R's objects nest deeper than Python lets functions call."""

    def __init__(self, content: bytearray, allowance: Allowance) -> None:
        self.content, self.allowance = content, allowance
        self.position = 0
        self.native_encoding = "utf-8"
        self.shared: list[RObject] = []

    def read(self) -> RObject:
        self._header()
        waiting: list[Steps] = []
        while True:
            found: Any = self._begin()
            if not isinstance(found, RObject):
                if len(waiting) == MOST_NESTING:
                    raise InputError(f"Its objects nest more than {MOST_NESTING:,} deep.")
                self.allowance.spend_on_objects(1)
                waiting.append(found)
                found = None
            while waiting:
                try:
                    waiting[-1].send(found)
                    break
                except StopIteration as finished:
                    waiting.pop()
                    found = finished.value
            else:
                return found

    def _header(self) -> None:
        version, _writer, _oldest_reader = self._integer(), self._integer(), self._integer()
        if version not in (2, 3):
            raise InputError(f"It has version {version} of R's format. pyref reads 2 and 3.")
        if version == 3:
            self.native_encoding = self._bytes(self._integer()).decode("ascii")

    def _begin(self) -> RObject | Steps:
        """The next object if it has no parts, and otherwise the steps that read it."""
        flags = self._integer()
        code = flags & 0xFF
        if code == _REFERENCE:
            return self.shared[((flags >> 8) or self._integer()) - 1]
        if code in _CONSTANTS:
            return _CONSTANTS[code]
        if code in _WITH_PARTS:
            return _WITH_PARTS[code](self, flags)
        if code == _SYMBOL:
            return self._share(RObject("symbol", self._texts(1)[0] or ""))
        found = self._flat(code)
        return self._with_attributes(found, flags) if flags & _HAS_ATTRIBUTES else found

    def _flat(self, code: int) -> RObject:
        if code in _ARRAYS:
            name, dtype = _ARRAYS[code]
            length = self._length()
            start = self._advance(length * dtype.itemsize)
            return RObject(name, np.frombuffer(self.content, dtype, length, start))
        match code:
            case 16:
                return RObject("character", self._texts(self._length()))
            case 7 | 8:
                self._advance(self._integer())
                return RObject("builtin")
            case 23:
                return self._share(RObject("weakref"))
            case 25:
                return RObject("S4")
            case 247 | 248 | 249:  # stored by name: packages, namespaces and the like
                self._integer()
                self._texts(self._length())
                return self._share(RObject("environment"))
        raise ValueError(f"an object of the unknown type {code} at byte {self.position}")

    def _integer(self) -> int:
        (value,) = _INTEGER(self.content, self.position)
        self.position += 4
        return value

    def _length(self) -> int:
        length = self._integer()
        if length == -1:
            length = int.from_bytes(self._bytes(8))
        if not 0 <= length <= len(self.content) - self.position:
            raise ValueError(f"a length of {length} at byte {self.position}")
        return length

    def _advance(self, n_bytes: int) -> int:
        start = self.position
        self.position += n_bytes
        if not start <= self.position <= len(self.content):
            raise ValueError(f"a length of {n_bytes} at byte {start}")
        return start

    def _bytes(self, count: int) -> bytearray:
        return self.content[self._advance(count) : self.position]

    def _texts(self, count: int) -> list[str | None]:
        self.allowance.spend_on_objects(count)
        texts: list[str | None] = []
        for _ in range(count):
            flags, length = _TWO_INTEGERS(self.content, self.position)
            self.position += 8
            if flags & 0xFF != _TEXT:
                raise ValueError(f"no text at byte {self.position}")
            if length == -1:
                texts.append(None)
                continue
            # R reads text marked as Latin-1 as Windows does.
            marked = "utf-8" if flags & _UTF_8 else "cp1252" if flags & _LATIN_1 else None
            encoded = self._bytes(length)
            encoding = "ascii" if encoded.isascii() else marked or self.native_encoding
            texts.append(encoded.decode(encoding, "backslashreplace"))
        return texts

    def _share(self, found: RObject) -> RObject:
        self.shared.append(found)
        return found

    def _with_attributes(self, found: RObject, flags: int) -> Steps:
        if flags & _HAS_ATTRIBUTES:
            found.attributes.update((yield).items())
        return found

    def _skip(self, count: int) -> Steps:
        for _ in range(count):
            yield
        return NULL

    def _list(self, flags: int) -> Steps:
        length = self._length()
        self.allowance.spend_on_objects(length)
        found = RObject("list" if flags & 0xFF == 19 else "expression", [])
        for _ in range(length):
            found.data.append((yield))
        return (yield from self._with_attributes(found, flags))

    def _cells(self, flags: int) -> Steps:
        """A chain of cells as one list. A tail that is not NULL becomes its last element."""
        found = RObject(_CELLS[flags & 0xFF], [])
        tags: list[str] = []
        while flags & 0xFF in _CELLS:
            self.allowance.spend_on_objects(1)
            if flags & _HAS_ATTRIBUTES:
                attributes = yield
                found.attributes.update([] if tags else attributes.items())
            tags.append((yield).item("") if flags & _HAS_TAG else "")
            found.data.append((yield))
            flags = self._integer()
        self.position -= 4
        if (tail := (yield)) is not NULL:
            tags.append("")
            found.data.append(tail)
        if any(tags):
            found.attributes["names"] = RObject("character", tags)
        return found

    def _function(self, flags: int) -> Steps:
        found = RObject("closure" if flags & 0xFF == 3 else "promise")
        yield from self._with_attributes(found, flags)
        yield from self._skip(2 if flags & _HAS_TAG else 1)
        match (yield):
            case RObject("language" | "bytecode", [RObject("symbol", "UseMethod"), name]):
                found.attributes["generic"] = name  # which tells `mean` from `median`
        return found

    def _environment(self, flags: int) -> Steps:
        found = self._share(RObject("environment"))
        self._integer()  # whether it is locked
        yield from self._skip(3)  # its parent, its variables and their hash table
        found.attributes.update((yield).items())
        return found

    def _pointer(self, flags: int) -> Steps:
        found = self._share(RObject("externalptr"))
        yield from self._skip(2)
        return (yield from self._with_attributes(found, flags))

    def _altrep(self, flags: int) -> Steps:
        description, state, attributes = (yield), (yield), (yield)
        found = expanded(description[0].item(), state, self.allowance)
        found.attributes.update(attributes.items())
        return found

    def _byte_code(self, flags: int) -> Steps:
        """Keeps only the first two words of its source. Each part has a type in front of it."""
        found = RObject("bytecode", [])
        self._integer()  # the number of shared cells
        yield  # the instructions
        pending = self._length()
        while pending:
            self.allowance.spend_on_objects(1)
            pending -= 1
            code = self._integer()
            if code == _SHARED_CELL:
                _place, code = self._integer(), self._integer()
            if code == _CELL_REFERENCE:
                self._integer()
                continue
            part = yield  # a constant, instructions, a cell's attributes or its tag
            if len(found) < 2 and part is not NULL:
                found.data.append(part)
            if code == _BYTE_CODE:
                pending += self._length()
            elif code in (2, 6):
                pending += 2
            elif code in _CELLS_WITH_ATTRIBUTES:
                yield
                pending += 2
        return (yield from self._with_attributes(found, flags))


_WITH_PARTS: dict[int, Callable[[Parser, int], Steps]] = {
    **dict.fromkeys(_CELLS, Parser._cells),
    **dict.fromkeys([3, 5], Parser._function),
    **dict.fromkeys([19, 20], Parser._list),
    4: Parser._environment,
    _BYTE_CODE: Parser._byte_code,
    22: Parser._pointer,
    238: Parser._altrep,
}
