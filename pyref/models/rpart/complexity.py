"""The complexity table: each pruning of a tree, and its cross-validated error."""

import numpy as np

from pyref.core.arrays import Floats, Ints, Words
from pyref.core.kernels import kernel
from pyref.models.rpart.grow import Grown, grow
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.tree import UNDECIDED, Tree, child, side_of_new_row

COLUMNS = ("CP", "nsplit", "rel error", "xerror", "xstd")


def prunings(tree: Tree, price: float) -> tuple[Floats, Ints, Floats]:
    """Each price at which the tree changes, falling, with the splits and deviance then left."""
    nodes, inner = tree.nodes, np.flatnonzero(tree.is_split)
    complexity, dev = nodes["complexity"], nodes["dev"]
    inner = inner[np.argsort(-complexity[inner])]
    prices = np.unique(np.append(complexity[inner], price))[::-1] if len(inner) else complexity
    n_splits = np.searchsorted(-complexity[inner], -prices)
    removed = dev[inner] - dev[inner + 1] - dev[nodes["right"][inner]]
    return prices, n_splits, dev[0] - np.append(0, np.cumsum(removed))[n_splits]


def pruned_table(table: Floats, cp: float) -> Floats:
    limited = np.column_stack([np.maximum(table[:, 0], cp), table[:, 1:]])
    return limited[np.append(True, np.diff(limited[:, 0]) != 0)]


def cross_validate(
    grown: Grown, prices: Floats, folds: Ints, sample: Sample, order: Words, settings: Settings
) -> tuple[Floats, Floats]:
    """The held-out deviance of each pruning, and its standard error.

    Each is tried at the geometric middle of its range of prices, scaled to the weight in use.
    """
    totals, errors = np.zeros((2, len(prices))), np.zeros(len(prices))
    if len(prices) == 1:
        return totals[0], totals[1]
    price, tried = prices[-1], np.append(10 * prices[0], np.sqrt(prices[:-1] * prices[1:]))
    whole_weight = weight = np.cumsum(sample.weights)[-1]
    for fold in np.unique(folds):
        is_used = folds != fold
        weight, before = np.cumsum(sample.weights[is_used])[-1], weight
        price, tried = price * (weight / before), tried * (weight / before)
        used = order[is_used[order]].reshape(len(order), -1)
        grown = grow(sample, used, settings, price, grown.largest_improvement)
        held_out = np.flatnonzero(~is_used)
        _add_errors(grown.tree, sample, held_out, tried, settings.usesurrogate, errors, totals)
    return totals[0], np.sqrt(totals[1] - totals[0] ** 2 / whole_weight)


@kernel
def _add_errors(
    tree: Tree,
    sample: Sample,
    rows: Ints,
    prices: Floats,
    usesurrogate: int,
    errors: Floats,
    totals: Floats,
) -> None:
    """Add the weighted squared errors at each price to `totals[0]`, and their squares to `[1]`.

    As in R, a row that cannot go on keeps the `errors` of the row before it at all lower prices.
    """
    for row in rows:
        node = stage = 0
        while stage < len(prices):
            record = tree.nodes[node]
            if not prices[stage] < record["complexity"]:
                errors[stage] = (sample.y[row] - record["yval"]) ** 2
                stage += 1
                continue
            if not record["n_ranked"]:
                break
            side = side_of_new_row(tree, node, sample.x[:, row], usesurrogate)
            if side == UNDECIDED and usesurrogate < 2:
                break
            node = child(tree, node, record["heavier_side"] if side == UNDECIDED else side)
        for stage in range(len(prices)):
            totals[0, stage] += errors[stage] * sample.weights[row]
            totals[1, stage] += errors[stage] * errors[stage] * sample.weights[row]
