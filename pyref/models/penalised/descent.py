"""Coordinate descent along a path of penalties (Friedman, Hastie and Tibshirani, 2010).

glmnet stops well short of the optimum, so its numbers depend on the route. These are kept: the
order in which coefficients are visited, when a pass covers all of them, and the tests that end a
penalty and the path. Sums keep its order too, since the last bit decides whether the copy of a
column joins the model, and caret's grid is read off the path.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Bools, Floats, Ints
from pyref.core.kernels import inline, kernel, routine

_ENDLESS_PENALTY = 9.9e35
_LEAST_ALPHA = 1e-3  # ridge has no penalty that clears the model, so it borrows this one's
_SHORTEST_PATH = 5
_LEAST_GAIN = 1e-5
_MOST_EXPLAINED = 0.999
_WIDE = 500


class Standardised(NamedTuple):
    """The data with the weights folded in, and the target at unit length."""

    x: Floats
    """One row for each predictor."""
    y: Floats
    squares: Floats
    means: Floats
    scales: Floats
    mean_target: float
    scale_target: float


class _Descent(NamedTuple):
    x: Floats
    squares: Floats
    is_wide: bool
    """A wide table keeps residuals and screens its columns. Others keep cross-products."""
    residuals: Floats
    products: Floats
    gradient: Floats
    slopes: Floats
    earlier_slopes: Floats
    is_candidate: Bools
    is_member: Bools
    members: Ints
    """Every column that has had a slope, in order of arrival."""
    n_members: Ints
    n_passes: Ints
    explained: Floats


@inline
def _dot(a: Floats, b: Floats) -> float:
    """In four running sums, as glmnet's x86-64 builds take it."""
    first = second = third = fourth = 0.0
    n = len(a)
    for block in range(n // 4):
        i = 4 * block
        first += a[i] * b[i]
        second += a[i + 1] * b[i + 1]
        third += a[i + 2] * b[i + 2]
        fourth += a[i + 3] * b[i + 3]
    even, odd = first + third, second + fourth
    if n % 4 >= 2:
        i = n - n % 4
        even += a[i] * b[i]
        odd += a[i + 1] * b[i + 1]
    return even + odd + (a[n - 1] * b[n - 1] if n % 2 else 0.0)


@inline
def _varies(values: Floats, weights: Floats) -> bool:
    seen = np.nan
    for i in range(len(values)):
        if weights[i] > 0:
            if values[i] != seen and not np.isnan(seen):
                return True
            seen = values[i]
    return False


@inline
def _centre(values: Floats, mean: float, roots: Floats) -> float:
    """Centre and weight `values`, and return their sum of squares."""
    for i in range(len(values)):
        values[i] = roots[i] * (values[i] - mean)
    return _dot(values, values)


@inline
def _divide(values: Floats, divisor: float) -> None:
    for i in range(len(values)):
        values[i] /= divisor


@kernel
def standardise(
    x: Floats, y: Floats, weights: Floats, rescale: bool, intercept: bool
) -> Standardised:
    """Overwrites its arrays. A constant column, or target, is left with no length."""
    p = len(x)
    _divide(weights, _dot(weights, np.ones(len(y))))
    roots, squares, means, scales = np.sqrt(weights), np.zeros(p), np.zeros(p), np.ones(p)
    for j in range(p):
        if not _varies(x[j], weights):
            continue
        means[j] = _dot(x[j], weights) if intercept else 0.0
        squares[j] = _centre(x[j], means[j], roots)
        if rescale:
            offset = 0.0 if intercept else _dot(x[j], roots) ** 2
            variance = squares[j] - offset
            scales[j], squares[j] = np.sqrt(variance), 1 + offset / variance
            _divide(x[j], scales[j])
    is_flat = intercept and not _varies(y, weights)
    mean = _dot(y, weights) if intercept else 0.0
    scale = 0.0 if is_flat else np.sqrt(_centre(y, mean, roots))
    _divide(y, scale)
    return Standardised(x, y, squares, means, scales, mean, scale)


@routine
def _admit(state: _Descent, column: int) -> None:
    place = state.n_members[0]
    state.members[place], state.is_member[column] = column, True
    state.n_members[0] += 1
    if state.is_wide:
        return
    for j in range(len(state.x)):
        if j == column:
            state.products[column, j] = state.squares[j]
        elif state.is_member[j]:
            state.products[column, j] = state.products[j, column]
        elif state.is_candidate[j]:
            state.products[column, j] = _dot(state.x[j], state.x[column])


@routine
def _pass(state: _Descent, lasso: float, ridge: float, members_only: bool) -> float:
    """Move each slope in turn to its best value. Returns the largest squared change in the fit."""
    state.n_passes[0] += 1
    gradient, members, n_members = state.gradient, state.members, state.n_members[0]
    largest = 0.0
    for turn in range(n_members if members_only else len(gradient)):
        k = members[turn] if members_only else turn
        if not state.is_candidate[k]:
            continue
        pull = _dot(state.residuals, state.x[k]) if state.is_wide else gradient[k]
        free = pull + state.slopes[k] * state.squares[k]
        slope = np.copysign(max(abs(free) - lasso, 0.0), free) / (state.squares[k] + ridge)
        change = slope - state.slopes[k]
        if change == 0:
            continue
        if not state.is_member[k]:
            _admit(state, k)
        state.slopes[k] = slope
        state.explained[0] += change * (2 * pull - change * state.squares[k])
        largest = max(largest, state.squares[k] * change * change)
        if state.is_wide:
            for i in range(len(state.residuals)):
                state.residuals[i] -= change * state.x[k, i]
        elif members_only:
            for j in members[:n_members]:
                gradient[j] -= state.products[k, j] * change
        else:
            for j in range(len(gradient)):
                gradient[j] -= state.products[k, j] * change
    return largest


@routine
def _settle(state: _Descent, lasso: float, ridge: float, thresh: float, maxit: int) -> bool:
    """Converge among the members, and only then bring the others' gradients up to date."""
    members = state.members[: state.n_members[0]]
    for k in members:
        state.earlier_slopes[k] = state.slopes[k]
    while _pass(state, lasso, ridge, True) >= thresh:
        if state.n_passes[0] > maxit:
            return False
    for j in range(0 if state.is_wide else len(state.x)):
        if not state.is_member[j]:
            shift = 0.0
            for k in members:
                shift += (state.earlier_slopes[k] - state.slopes[k]) * state.products[k, j]
            state.gradient[j] += shift
    return True


@routine
def _screen(state: _Descent, limit: float, afresh: bool) -> bool:
    """Make candidates of the columns whose gradient exceeds `limit`. Returns whether any did."""
    found = False
    for j in range(len(state.x)):
        if state.squares[j] > 0 and not state.is_candidate[j]:
            if afresh:
                state.gradient[j] = _dot(state.residuals, state.x[j])
            if abs(state.gradient[j]) > limit:
                state.is_candidate[j] = found = True
    return found


@kernel
def descend(
    data: Standardised, alpha: float, n_penalties: int, ratio: float, thresh: float, maxit: int
) -> tuple[Floats, Floats, Floats, int, bool]:
    """The penalties, each `ratio` times the last, their slopes and the share that each explains.

    Also the number of passes, and whether `maxit` of them were enough.
    """
    p = len(data.x)
    is_wide, gradient, is_candidate = p >= _WIDE, np.zeros(p), np.zeros(p, np.bool_)
    steepest = 0.0
    for j in range(p):
        if data.squares[j] > 0:
            gradient[j], is_candidate[j] = _dot(data.x[j], data.y), not is_wide
            steepest = max(steepest, abs(gradient[j]))
    state = _Descent(
        x=data.x,
        squares=data.squares,
        is_wide=is_wide,
        residuals=data.y.copy(),
        products=np.zeros((0 if is_wide else p, p)),
        gradient=gradient,
        slopes=np.zeros(p),
        earlier_slopes=np.zeros(p),
        is_candidate=is_candidate,
        is_member=np.zeros(p, np.bool_),
        members=np.zeros(p, np.int64),
        n_members=np.zeros(1, np.int64),
        n_passes=np.zeros(1, np.int64),
        explained=np.zeros(1),
    )
    penalties, explained = np.zeros(n_penalties), np.zeros(n_penalties)
    slopes = np.zeros((n_penalties, p))

    n_done, members_first, in_time = 0, False, True
    previous, penalty = 0.0, _ENDLESS_PENALTY
    while n_done < n_penalties:
        lasso, ridge = penalty * alpha, penalty * (1 - alpha)
        if is_wide:  # the strong rule of Tibshirani and others (2012)
            _screen(state, alpha * (2 * penalty - previous), False)
        in_time = not members_first or _settle(state, lasso, ridge, thresh, maxit)
        while in_time:
            if _pass(state, lasso, ridge, False) >= thresh:
                members_first = True
                in_time = state.n_passes[0] <= maxit and _settle(state, lasso, ridge, thresh, maxit)
            elif not (is_wide and _screen(state, lasso, True)):
                break
        if not in_time:
            break
        share = state.explained[0]
        penalties[n_done], explained[n_done] = penalty, share
        for j in range(p):
            slopes[n_done, j] = state.slopes[j]
        n_done += 1
        if n_done >= _SHORTEST_PATH and share != 0:
            gain = (share - explained[n_done - 2]) / share
            if gain < _LEAST_GAIN or share > _MOST_EXPLAINED:
                break
        previous = penalty if n_done > 1 else steepest / max(alpha, _LEAST_ALPHA)
        penalty = previous * ratio
    return penalties[:n_done], slopes[:n_done], explained[:n_done], state.n_passes[0], in_time
