"""MATLAB's text as a tree. Needs the `migrate` extra."""

from pyref.syntax.matlab.parser import parse

__all__ = ["parse"]
