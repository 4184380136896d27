"""`mapminmax` and `mapstd`. Samples are columns, and a constant row is left as it is."""

from typing import Any

import numpy as np

from pyref.core.errors import InputError
from pyref.matlab.runtime import statistics
from pyref.matlab.runtime.values import Array, Struct, floats, scalar


def minmax(value: Any) -> Array:
    values = floats(value)
    return np.column_stack([np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)])


def mapminmax(value: Any, ymin: Any = -1, ymax: Any = 1) -> tuple[Array, Struct]:
    """The scaled values, and the settings. Earlier settings may stand for both limits."""
    if isinstance(ymin, Struct):
        ymin, ymax = getattr(ymin, "ymin", -1), getattr(ymin, "ymax", 1)
    s = Struct(name="mapminmax", ymin=scalar(ymin), ymax=scalar(ymax))
    s.xmin, s.xmax = np.hsplit(minmax(value), 2)
    s.xrange, s.yrange = s.xmax - s.xmin, s.ymax - s.ymin
    return _fitted(value, s, s.xmin, s.xrange, s.yrange)


def mapstd(value: Any, ymean: Any = 0, ystd: Any = 1) -> tuple[Array, Struct]:
    if isinstance(ymean, Struct):
        ymean, ystd = getattr(ymean, "ymean", 0), getattr(ymean, "ystd", 1)
    s = Struct(name="mapstd", ymean=scalar(ymean), ystd=scalar(ystd))
    s.xmean = floats(statistics.mean(value, 2, omitnan=True))
    s.xstd = floats(statistics.std(value, 0, 2, omitnan=True))
    return _fitted(value, s, s.xmean, s.xstd, s.ystd)


def _fitted(value: Any, s: Struct, origin: Array, old: Array, new: float) -> tuple[Array, Struct]:
    if not new > 0:
        raise InputError(f"{s.name} needs a range or deviation above 0.")
    varies = np.diff(minmax(value)) > 0
    s.gain = new / np.where(varies, old, new)
    s.xoffset = np.where(varies, origin, _shift(s))
    s.xrows = s.yrows = len(origin)
    return apply_scaling(value, s), s


def _shift(settings: Struct) -> Any:
    return settings.ymin if settings.name == "mapminmax" else settings.ymean


def _samples(value: Any, settings: Struct) -> Array:
    if len(values := floats(value)) != settings.xrows:
        raise InputError(f"Expected {settings.xrows} rows, not {len(values)}. Samples are columns.")
    return values


def apply_scaling(value: Any, settings: Struct) -> Array:
    return (_samples(value, settings) - settings.xoffset) * settings.gain + _shift(settings)


def reverse_scaling(value: Any, settings: Struct) -> Array:
    return (_samples(value, settings) - _shift(settings)) / settings.gain + settings.xoffset


def premnmx(*values: Any) -> tuple[Array, ...]:
    """For each argument: its rows scaled to between −1 and 1, their least and their greatest."""
    limits = [np.hsplit(minmax(value), 2) for value in values]
    return tuple(
        x for v, ends in zip(values, limits, strict=True) for x in (tramnmx(v, *ends), *ends)
    )


def _width(least: Any, greatest: Any) -> Array:
    if not (width := floats(greatest) - floats(least)).all():
        raise InputError("premnmx and its kin are not supported for a constant row.")
    return width


def tramnmx(value: Any, least: Any, greatest: Any) -> Array:
    return 2 * (floats(value) - least) / _width(least, greatest) - 1


def postmnmx(value: Any, least: Any, greatest: Any) -> Array:
    return (floats(value) + 1) / 2 * _width(least, greatest) + least
