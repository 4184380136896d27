"""R's ways, for translated scripts, where Python's own would give other numbers.

Every name in the `__all__` of a module here is `r.name`.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any


@cache
def _public() -> dict[str, Any]:
    modules = [
        import_module(f"{__name__}.{each.name}")
        for each in pkgutil.iter_modules(__path__)
        if each.name != "tests"
    ]
    found = {
        name: getattr(module, name) for module in modules for name in getattr(module, "__all__", ())
    }
    globals().update(found)  # a function comes before a module of the same name
    return found


def __getattr__(name: str) -> Any:
    if name.startswith("_") or name not in _public():
        raise AttributeError(f"module 'pyref.r' has no attribute {name!r}")
    return _public()[name]


def __dir__() -> list[str]:
    return sorted(_public())
