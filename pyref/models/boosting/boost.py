"""The loop over gbm's trees: draw a bag, grow on its residuals, and update every row's fit."""

import numpy as np

from pyref.core.arrays import Floats, Words
from pyref.core.kernels import inline, kernel
from pyref.models.boosting.grow import Settings, Workspace, grow_tree
from pyref.models.boosting.predictors import Predictors
from pyref.models.boosting.scan import Group, group_of, weight_of
from pyref.models.trees import Trees, rounding_bound
from pyref.random.twister import fill_uniform


@inline
def _draw_bag(uniforms: Floats, size: int, work: Workspace) -> Group:
    """A row joins if its draw times the rows left, itself included, is below the places left."""
    n_rows, places, total, weight = len(uniforms), size, 0.0, 0.0
    for row in range(n_rows):
        joins = int(uniforms[row] * (n_rows - row)) < places
        work.is_member[row], places = joins, places - joins
        total += work.residuals[row] * joins
        weight += weight_of(work.weights, row) * joins
    return group_of(size, total, weight, work.weights)


@kernel
def boost(
    x: Predictors,
    y: Floats,
    fitted: Floats,
    settings: Settings,
    trees: Trees,
    gains: Floats,
    errors: Floats,
    work: Workspace,
    stream: Words,
) -> None:
    """Fill `trees`, add them to `fitted`, and note the mean squared error after each."""
    uniforms, magnitude = np.empty(len(y)), 0.0
    for row in range(len(y)):
        work.residuals[row] = weight_of(work.weights, row) * (y[row] - fitted[row])
        magnitude = max(magnitude, abs(work.residuals[row]))

    for tree in range(len(errors)):
        fill_uniform(stream, uniforms)
        bag = _draw_bag(uniforms, settings.bag_size, work)
        rounding = rounding_bound(settings.bag_size, magnitude)
        grow_tree(x, bag, rounding, settings, trees, tree, gains, work)

        steps, squares, magnitude = trees.value[trees.start[tree] :], 0.0, 0.0
        for row in range(len(y)):
            fitted[row] += steps[work.leaf[row]]
            residual = y[row] - fitted[row]
            work.residuals[row] = weight_of(work.weights, row) * residual
            squares += work.residuals[row] * residual
            magnitude = max(magnitude, abs(work.residuals[row]))
        errors[tree] = squares / len(y)
