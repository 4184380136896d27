"""The registry of caret's methods. Each module here holds the records of one family."""

from pyref.caret.methods.record import Method
from pyref.core.families import import_families

__all__ = ["METHODS", "Method"]

METHODS: dict[str, Method] = {
    name: method
    for family in import_families(__name__)
    for name, method in getattr(family, "METHODS", {}).items()
}
