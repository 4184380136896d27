"""The former home of `Options`."""

from pyref.caret.preprocessing import Options

__all__ = ["Options"]
