"""Packages that grow by a module for each family of models."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def import_families(package: str) -> list[ModuleType]:
    """All the modules of `package`, in the order of their names."""
    found = iter_modules(import_module(package).__path__)
    return [import_module(f"{package}.{module.name}") for module in found]
