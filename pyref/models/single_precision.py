"""The range of the libraries that hold their data in single precision."""

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError

_LARGEST = float(np.finfo(np.float32).max)


def require_single_precision(library: str, design: Design, target: Floats | None = None) -> None:
    too_large = (np.abs(design.values) > _LARGEST).any(axis=0)
    if too_large.any():
        place = f"Column {design.names[np.argmax(too_large)]!r}"
    elif target is not None and np.abs(target).max() > _LARGEST:
        place = "The target"
    else:
        return
    raise InputError(f"{place} has a value beyond ±{_LARGEST:.1e}, which {library} cannot hold.")
