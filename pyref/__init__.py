"""R's and MATLAB's numbers in Python, from the same seed."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyref.parity.pairing import compare
    from pyref.random import MatlabRandom, RRandom
    from pyref.store import load, save

__all__ = ["MatlabRandom", "RRandom", "compare", "load", "save"]
__version__ = "0.1.0"

_HOMES = {
    "MatlabRandom": "pyref.random",
    "RRandom": "pyref.random",
    "compare": "pyref.parity.pairing",
    "load": "pyref.store",
    "save": "pyref.store",
}


def __getattr__(name: str) -> object:
    # Resolved on first use, so that `import pyref` does not load numba.
    if name not in _HOMES:
        raise AttributeError(f"module 'pyref' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
