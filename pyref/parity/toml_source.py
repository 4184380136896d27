"""A TOML file that a user wrote, whose mistakes are reported by key and line."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pyref.core.errors import InputError, unknown_name
from pyref.protocol.scripts import Place
from pyref.tables.files import read_bytes

Section = TypeVar("Section", bound=BaseModel)

MOST_BYTES = 100_000
MOST_KEY_PARTS = 10

_BARE = r"[A-Za-z0-9_-]+"
_PART = rf"""(?:{_BARE}|"(?:[^"\\]|\\.)*"|'[^']*')"""
_KEYED_LINE = re.compile(rf"\s*(?P<table>\[+)?\s*(?P<key>{_PART}(?:\s*\.\s*{_PART})*)\s*[=\]]")
_SYNTAX_ADVICE = (
    "Text goes in quotation marks, text with backslashes in 'single' ones, a list in [brackets], "
    "and true and false in lower case."
)


class TomlSource:
    def __init__(self, path: Path) -> None:
        self.path = path
        raw = read_bytes(path, MOST_BYTES + 1)
        if len(raw) > MOST_BYTES:
            raise InputError(f"{path} is too long: the limit is {MOST_BYTES // 1000} kB.")
        try:
            text = raw.decode("utf-8-sig")
            self._lines = self._find_keys(text)
            self.content = tomllib.loads(text)
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}. {_SYNTAX_ADVICE}") from None
        except RecursionError:
            raise InputError(f"{path} nests its brackets too deeply.") from None

    def place(self, *key: str) -> Place:
        """The line of the key or else of its nearest table. Line 0 means that it is not known."""
        lines = (self._lines.get(key[:depth]) for depth in range(len(key), 0, -1))
        return Place(str(self.path), next(filter(None, lines), 0))

    def mistake(self, key: tuple[str, ...], text: object) -> InputError:
        line = self.place(*key).line
        dotted = ".".join(part if re.fullmatch(_BARE, part) else f'"{part}"' for part in key)
        return InputError(f"{self.path}{f', line {line}' if line else ''}, key {dotted}: {text}")

    @contextmanager
    def at(self, *key: str) -> Iterator[None]:
        """Lay any bad input within the context at the door of this key."""
        try:
            yield
        except InputError as error:
            raise self.mistake(key, error) from error

    def read(
        self,
        section: type[Section],
        content: Any,
        *key: str,
        advice: Mapping[str, str] | None = None,
    ) -> Section:
        """`content`, found under `key`, checked. `advice` is by key, for the misplaced ones."""
        try:
            return section.model_validate(content)
        except ValidationError as error:
            # A misspelt key is missing too, and the misspelling says more.
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        name, *inner = map(str, fault["loc"])
        if fault["type"] == "extra_forbidden":
            unknown = unknown_name("key", name, list(section.model_fields))
            raise self.mistake((*key, name), (advice or {}).get(name, unknown))
        hint = section.model_fields[name].description
        if fault["type"] == "missing" and not inner:
            raise self.mistake((*key, name), f"It is missing. {hint or ''}".strip())
        within = inner[:1] if isinstance(content[name], dict) else []
        expected = hint or f"{fault['msg']}."
        raise self.mistake((*key, name, *within), f"{fault['input']!r} will not do. {expected}")

    def _find_keys(self, text: str) -> dict[tuple[str, ...], int]:
        """tomllib gives no lines, so it is asked for the meaning of each line's key alone."""
        lines: dict[tuple[str, ...], int] = {}
        table: tuple[str, ...] = ()
        for number, line in enumerate(text.split("\n"), start=1):
            if not (found := _KEYED_LINE.match(line)):
                continue
            parts = re.findall(_PART, found["key"])
            if len(parts) > MOST_KEY_PARTS:  # tomllib's memory grows with their square
                raise InputError(
                    f"{self.path}, line {number}: a key may have {MOST_KEY_PARTS} parts at most."
                )
            try:
                key = tuple(next(iter(tomllib.loads(f"{part} = 0"))) for part in parts)
            except tomllib.TOMLDecodeError:
                continue  # reading the whole file will report it, with the right line
            if found["table"]:
                table = key
            elif found[0].endswith("="):
                key = table + key
            for depth in range(1, len(key) + 1):
                lines.setdefault(key[:depth], number)
        return lines
