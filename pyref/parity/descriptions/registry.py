"""A description is what an engine records, by quantity and part."""

from functools import singledispatch
from typing import Any

Description = dict[str, dict[str, Any]]


@singledispatch
def describe(model: object) -> Description:
    """A model with no description of its own is compared by its predictions alone."""
    return {}
