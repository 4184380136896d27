"""R's syntax."""

from pyref.syntax.r.parsing import MAX_CHARACTERS, MAX_DEPTH, parse

__all__ = ["MAX_CHARACTERS", "MAX_DEPTH", "parse"]
