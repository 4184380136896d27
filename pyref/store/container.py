"""The layout of a `.pyref` file: three lines of text, the arrays' bytes, and a checksum.

Nothing is compressed, so a file cannot expand, and its bytes depend on no library's version.
"""

import hashlib
import io
import re
from pathlib import Path
from typing import NamedTuple

from pyref.core.errors import InputError

VERSION = 1
MOST_BYTES = 1_000_000_000
MOST_LINE_BYTES = 20_000_000

_FIRST_LINE = re.compile(rb"pyref model (\d{1,9})\r?\n")
_DIGEST_BYTES = hashlib.sha256().digest_size


class Parts(NamedTuple):
    about: bytes
    structure: bytes
    """JSON, like `about`, and on one line."""
    arrays: bytes | memoryview


def damaged(reason: object) -> InputError:
    return InputError(f"The file is damaged: {str(reason).rstrip('.')}.")


def packed(parts: Parts) -> bytes:
    for line in (parts.about, parts.structure):
        _require_within("The model's description", len(line) + 1, MOST_LINE_BYTES)
    body = b"\n".join([b"pyref model %d" % VERSION, *parts])
    _require_within("The model", len(body) + _DIGEST_BYTES, MOST_BYTES)
    return body + hashlib.sha256(body).digest()


def read_parts(path: Path) -> Parts:
    _require_within("It", path.stat().st_size, MOST_BYTES)
    with path.open("rb") as file:
        first = _FIRST_LINE.fullmatch(file.readline(32))
    if first is None:
        raise InputError("It is not a pyref model file.")
    if not 1 <= int(first[1]) <= VERSION:
        raise InputError(
            f"It has format version {int(first[1])}, and this pyref reads up to {VERSION}. "
            "Upgrade pyref."
        )
    content = path.read_bytes()
    body = memoryview(content)[:-_DIGEST_BYTES]
    if hashlib.sha256(body).digest() != content[-_DIGEST_BYTES:]:
        raise damaged("its checksum is wrong, so it was cut short or changed")
    lines = io.BytesIO(content)
    _, about, structure = (lines.readline(MOST_LINE_BYTES + 1) for _ in range(3))
    _require_within("Its description", max(len(about), len(structure)), MOST_LINE_BYTES)
    return Parts(about.rstrip(), structure.rstrip(), body[lines.tell() :])


def _require_within(what: str, size: int, most: int) -> None:
    if size > most:
        raise InputError(f"{what} takes more than {most / 1e6:,.0f} MB, which is the limit.")
