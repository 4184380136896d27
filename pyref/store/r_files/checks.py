"""Checks that several families of saved models share."""

import math
from dataclasses import replace

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import formula_encoder, require_same_columns


def finite(saved: RObject, what: str, *shape: int) -> Floats:
    """Numbers that a prediction depends on, in the shape that they must have."""
    values = saved.numbers()
    if values.size != math.prod(shape) or not np.isfinite(values).all():
        raise InputError(f"The model's {what} are not {math.prod(shape)} finite number(s).")
    return np.ascontiguousarray(values.reshape(shape, order="F"))


def as_matrix(columns: tuple[Column, ...], model: str) -> Encoder:
    """For columns that R passed through `as.matrix`, which keeps only numbers and logicals."""
    for column in columns:
        if column.levels:
            raise InputError(f"R gave {model} the factor {column.name!r} as text, not as dummies.")
    return Encoder(columns)


def own_encoder(saved: RObject) -> Encoder:
    """For a fit that keeps its formula as `lm` does."""
    if "offset" in saved:
        raise InputError("It has an offset, which pyref does not support.")
    return formula_encoder(saved["terms"], saved.get("xlevels"), saved.get("contrasts"))


def as_coded(saved: RObject, columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """The columns that caret gave to `.outcome ~ .`, with the levels and contrasts of that fit."""
    own = own_encoder(saved).columns
    require_same_columns([column.name for column in columns], [column.name for column in own])
    for theirs, ours in zip(own, columns, strict=True):
        if bool(theirs.levels) != bool(ours.levels):
            raise InputError(f"R did not save the levels of the factor {ours.name!r}.")
    return tuple(replace(theirs, name=ours.name) for theirs, ours in zip(own, columns, strict=True))
