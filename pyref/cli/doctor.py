from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from pyref.core.errors import PyrefError, require_extra

_ENGINE_DEADLINE = 60
_EXTRAS = {"cubist": "cubist", "gp": "pyoperon", "torch": "torch", "xgboost": "xgboost"}


def doctor() -> None:
    """Say which engines, data sets and extras are usable, and how to mend those that are not."""
    from pyref.cli.terminal import show_rows
    from pyref.protocol import engine_names
    from pyref.tables import catalogue

    probes: dict[str, Callable[[], object]] = {
        **{f"engine {name}": partial(_engine, name) for name in engine_names()},
        **{f"data {name}": entry.place for name, entry in catalogue().items()},
        **{f"extra {extra}": partial(_extra, module, extra) for extra, module in _EXTRAS.items()},
        "cache": _cache,
        "arithmetic": _arithmetic,
    }
    show_rows(
        ["Part", "State", "Details"], [(part, *_state(probe)) for part, probe in probes.items()]
    )


def _state(probe: Callable[[], object]) -> tuple[str, str]:
    try:
        return "ok", str(probe())
    except PyrefError as error:
        return "not usable", str(error)


def _engine(name: str) -> str:
    from pyref.protocol import open_engine

    with open_engine(name, deadline=_ENGINE_DEADLINE) as engine:
        return "; ".join(f"{part} {version}" for part, version in engine.versions().items())


def _extra(module: str, extra: str) -> str:
    require_extra(module, extra)
    return f"{module} {version(module)}"


def _cache() -> str:
    from pyref.core.paths import cache_folder, require_writable

    try:
        require_writable(cache_folder())
    except PyrefError as error:
        raise PyrefError(f"{error} Set PYREF_CACHE to another folder.") from error
    return str(cache_folder())


def _arithmetic() -> str:
    import numpy as np

    bits = np.finfo(np.longdouble).nmant + 1
    if bits != 64:
        raise PyrefError(
            f"long double has {bits} bits here, and 64 where the stored references were recorded. "
            "Forests may differ from them; compare with live R on this machine instead."
        )
    return "long double has 64 bits, as where the stored references were recorded"
