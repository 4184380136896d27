"""R's `model.matrix`: factors become dummy or polynomial columns, and terms become products."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import product

import numpy as np
from scipy.linalg import blas

from pyref.core.arithmetic import r_sum
from pyref.core.arrays import Floats
from pyref.core.design import Column, Design
from pyref.core.errors import InputError
from pyref.core.formula import Term

MOST_COLUMNS = 20_000
MOST_ORDERED_LEVELS = 22  # beyond this, R's own polynomial contrasts lose their meaning


def model_matrix(
    design: Design, terms: Sequence[Term] | None, intercept: bool, *, full_rank: bool = True
) -> Design:
    """The numeric columns for `terms`, or for all main effects, without the column of ones.

    Unless `full_rank`, an unordered factor keeps a column for its first level too.
    """
    if terms is None:
        if all(column.kind == "number" for column in design.columns):
            return design
        terms = [(position,) for position in range(len(design.columns))]

    codings = list(_codings(design.columns, terms, intercept, full_rank))
    width = sum(math.prod(map(len, coding)) for coding in codings)
    if width > MOST_COLUMNS:
        raise InputError(
            f"The model would have {width:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Is a column of identifiers being used as a factor?"
        )
    values = np.empty((len(design), width))
    names: list[str] = []
    for term, coding in zip(terms, codings, strict=True):
        # The first variable of a term varies fastest.
        for backwards in product(*(part.items() for part in reversed(coding))):
            labels, scores = zip(*reversed(backwards), strict=True)
            parts = (
                _scored(design.values[:, position], design.columns[position], score)
                for position, score in zip(term, scores, strict=True)
            )
            values[:, len(names)] = reduce(np.multiply, parts)
            names.append(":".join(labels))
    return Design.of_numbers(values, names)


Coding = dict[str, Floats | int | None]
"""A variable's columns by name: each level's score, one level's indicator, or the number itself."""


def _codings(
    columns: Sequence[Column], terms: Sequence[Term], intercept: bool, full_rank: bool
) -> Iterator[list[Coding]]:
    """A factor drops its first level where the rest of its term is part of an earlier term."""
    has_constant = intercept
    for place, term in enumerate(terms):
        coding: list[Coding] = []
        for position in term:
            column, rest = columns[position], set(term) - {position}
            if column.kind == "number":
                coding.append({column.name: None})
                continue
            is_spanned = not rest or any(rest.issubset(earlier) for earlier in terms[:place])
            may_drop = full_rank or column.kind == "ordered"
            coding.append(_factor_coding(column, is_spanned and has_constant and may_drop))
            has_constant = True
        yield coding


def _factor_coding(column: Column, contrasts: bool) -> Coding:
    levels = ("FALSE", "TRUE") if column.kind == "logical" else column.levels
    if len(levels) < 2:
        raise InputError(f"The factor {column.name!r} needs at least two levels to enter a model.")
    if not (contrasts and column.kind == "ordered"):
        return {column.name + level: i for i, level in enumerate(levels) if i or not contrasts}
    if len(levels) > MOST_ORDERED_LEVELS:
        raise InputError(
            f"The ordered factor {column.name!r} has {len(levels)} levels, "
            f"and polynomial contrasts are limited to {MOST_ORDERED_LEVELS}."
        )
    suffixes = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, len(levels)))]
    scores = polynomial_contrasts(len(levels)).T
    return {column.name + suffix: score for suffix, score in zip(suffixes, scores, strict=False)}


def _scored(values: Floats, column: Column, score: Floats | int | None) -> Floats:
    if score is None:
        return values
    missing = np.isnan(values)
    level = np.where(missing, 0, values - (column.kind != "logical")).astype(int)
    return np.where(missing, np.nan, level == score if isinstance(score, int) else score[level])


@cache
def polynomial_contrasts(n_levels: int) -> Floats:
    """`contr.poly(n_levels)`.

    Symmetric levels get scores that differ only by rounding, and a tree will split between them.
    So these are the Householder steps that R takes, through the same BLAS operations.
    """
    centred = [level - (n_levels - 1) / 2 for level in range(n_levels)]
    powers = np.array([[math.pow(x, degree) for x in centred] for degree in range(n_levels)])
    mirrors, polynomials = [], np.zeros((n_levels, n_levels))

    def reflect(vector: Floats, mirror: Floats) -> None:
        tail = vector[-len(mirror) :]
        tail[:] = blas.daxpy(mirror, tail, a=-blas.ddot(mirror, tail) / mirror[0])

    for degree in range(n_levels - 1):
        tail = powers[degree, degree:]
        length = math.copysign(blas.dnrm2(tail), tail[0] or 1)
        mirror = tail * (1 / length)
        mirror[0] += 1
        for higher in powers[degree + 1 :]:
            reflect(higher, mirror)
        mirrors.append(mirror)
        polynomials[degree, degree] = -length
    polynomials[-1, -1] = powers[-1, -1]
    for polynomial in polynomials:
        for mirror in reversed(mirrors):
            reflect(polynomial, mirror)
        polynomial /= math.sqrt(r_sum(polynomial**2))
    return polynomials[1:].T
