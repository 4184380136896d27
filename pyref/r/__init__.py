"""R's ways, for translated scripts, where Python's own would give other numbers.

Every name in the `__all__` of a module here is `r.name`. A test holds the names distinct.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

_MODULES = [each.name for each in pkgutil.iter_modules(__path__) if each.name != "tests"]


@cache
def _public() -> dict[str, Any]:
    modules = [import_module(f"{__name__}.{name}") for name in _MODULES]
    return {name: getattr(each, name) for each in modules for name in getattr(each, "__all__", ())}


def __getattr__(name: str) -> Any:
    if name.startswith("_") or name in _MODULES or name not in _public():
        raise AttributeError(f"module 'pyref.r' has no attribute {name!r}")
    return _public()[name]


def __dir__() -> list[str]:
    return sorted(_public())
