"""Growing a tree depth first, and taking back each branch that does not pay for its splits."""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints, Words
from pyref.core.kernels import inline, kernel, routine
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.search import Workspace, rank_splits
from pyref.models.rpart.surrogates import rank_surrogates
from pyref.models.rpart.tree import LEFT, RIGHT, UNDECIDED, Tree, by_surrogate, side_at

# What is known of a node only while the tree grows.
_BRANCH = np.dtype(
    [
        ("start", np.int64),  # of its stretch of `Workspace.order`
        ("n_right", np.int64),
        ("ceiling", np.float64),  # R's estimate of the most that its complexity can come to
        ("dev", np.float64),  # of the leaves that are left when the node itself is pruned
        ("n_splits", np.int64),
    ]
)


class Grown(NamedTuple):
    tree: Tree
    """Its complexities are in units of deviance."""
    largest_improvement: float


def grow(
    sample: Sample, order: Words, settings: Settings, price: float, largest_improvement: float = 0.0
) -> Grown:
    """The tree of the rows in `order`, in which a split must remove more deviance than `price`."""
    n_rows, n_levels = order.shape[1], int(sample.level_counts.max())
    rows = np.flatnonzero(np.bincount(order[0])).astype(np.uint32)
    room = min(n_rows // settings.minbucket, 2**settings.maxdepth) + 1
    while True:
        n_splits = room * (1 + settings.maxcompete + settings.maxsurrogate) + 1
        tree = Tree.empty(2 * room + 1, n_splits, n_levels)
        work = Workspace(
            order=order.copy(),
            side=np.empty(len(sample.y), np.int8),
            rows=np.empty(n_rows, np.uint32),
            level_rows=np.empty((2, n_levels), np.int64),
            level_sums=np.empty((2, n_levels)),
            largest_improvement=np.array([largest_improvement]),
        )
        branches = np.empty(len(tree.nodes), _BRANCH)
        if n_nodes := _grow(tree, branches, rows, sample, settings, price, work):
            break
        room *= 2  # a midpoint that rounds to one end can leave a side with too few rows
    used = tree.nodes[n_nodes - 1]["first_split"]
    trimmed = Tree(tree.nodes[:n_nodes].copy(), tree.splits[:used].copy(), tree.sides[:used].copy())
    return Grown(trimmed, float(work.largest_improvement[0]))


@kernel
def deviance(y: Floats, weights: Floats) -> float:
    return _moments(np.arange(len(y)), y, weights)[2]


@inline
def _moments(rows: Ints | Words, y: Floats, weights: Floats) -> tuple[float, float, float]:
    """The weight, the mean and the deviance."""
    weight, total, squares = 0.0, 0.0, 0.0
    for row in rows:
        weight, total = weight + weights[row], total + y[row] * weights[row]
    mean = total / weight
    for row in rows:
        squares += (y[row] - mean) * (y[row] - mean) * weights[row]
    return weight, mean, squares


@kernel
def _grow(
    tree: Tree,
    branches: np.ndarray,
    rows: Words,
    sample: Sample,
    settings: Settings,
    price: float,
    work: Workspace,
) -> int:
    """Returns the number of nodes, or 0 if `tree` has too little room."""
    nodes, most_per_node = tree.nodes, 1 + settings.maxcompete + settings.maxsurrogate
    node, parent, number, start, ceiling, n_splits = 0, 0, 1, 0, np.inf, 0
    while node < len(nodes) and n_splits + most_per_node < len(tree.splits):
        record, branch = nodes[node], branches[node]
        record["number"], record["parent"], record["first_split"] = number, parent, n_splits
        record["n"], record["complexity"] = len(rows), price
        record["right"] = record["n_ranked"] = record["n_surrogates"] = record["heavier_side"] = 0
        record["wt"], record["yval"], record["dev"] = _moments(rows, sample.y, sample.weights)
        branch["start"], branch["dev"], branch["n_splits"] = start, record["dev"], 0
        branch["ceiling"] = ceiling if node else record["dev"]

        promise = min(record["dev"], ceiling)
        if len(rows) >= settings.minsplit and promise > price and number < 1 << settings.maxdepth:
            rank_splits(tree, node, start, sample, settings, work)
        if record["n_ranked"]:
            n_left, branch["n_right"] = _divide(tree, node, start, sample, settings, work)
            n_splits += record["n_ranked"] + record["n_surrogates"]
            node, parent, number, ceiling = node + 1, node, 2 * number, promise - price
            rows = work.order[0, start : start + n_left]
            continue

        left, last = _climb(nodes, branches, node, price)
        if left == 0:
            for later in range(1, last + 1):  # a split goes no later than its parent
                limit = nodes[nodes[later]["parent"]]["complexity"]
                nodes[later]["complexity"] = min(nodes[later]["complexity"], limit)
            return last + 1
        node, parent, number = last + 1, left - 1, nodes[left]["number"] + 1
        nodes[parent]["right"], n_splits = node, nodes[last]["first_split"]
        start = branches[left]["start"] + nodes[left]["n"]
        rows = work.order[0, start : start + branches[parent]["n_right"]]
        dev = nodes[parent]["dev"]
        per_split = (dev - branches[left]["dev"]) / (branches[left]["n_splits"] + 1)
        ceiling = min(max(per_split, dev - nodes[left]["dev"]), branches[parent]["ceiling"]) - price
    return 0


@routine
def _divide(
    tree: Tree, node: int, start: int, sample: Sample, settings: Settings, work: Workspace
) -> tuple[int, int]:
    """Share out the node's rows, keeping each variable's order. Returns the children's sizes.

    A row that nothing places stays behind.
    """
    record, side = tree.nodes[node], work.side
    split, stop = record["first_split"], start + record["n"]
    x = sample.x[tree.splits[split]["variable"]]
    for row in work.order[0, start:stop]:
        side[row] = side_at(tree, split, x[row])
    if settings.maxsurrogate:
        rank_surrogates(tree, node, start, sample, settings, work)
    for row in work.order[0, start:stop]:
        if settings.usesurrogate and np.isnan(x[row]):
            side[row], surrogate = by_surrogate(tree, node, sample.x[:, row])
            if side[row] != UNDECIDED:
                tree.splits[surrogate]["count"] += 1
            elif settings.usesurrogate == 2:
                side[row] = record["heavier_side"]

    n_left = n_right = 0
    for variable in range(len(sample.x)):
        rows, n_left, n_right = work.order[variable, start:stop], 0, 0
        for row in rows:
            rows[n_left] = work.rows[n_right] = row
            n_left += side[row] == LEFT
            n_right += side[row] == RIGHT
        for position in range(n_right):
            rows[n_left + position] = work.rows[position]
    return n_left, n_right


@routine
def _climb(nodes: np.ndarray, branches: np.ndarray, leaf: int, price: float) -> tuple[int, int]:
    """Settle every branch that `leaf` completes.

    Returns the left child whose sibling comes next, or 0 at the end, and the last node in use.
    """
    node = last = leaf
    while node and nodes[node]["number"] % 2:
        node = nodes[node]["parent"]
        record = nodes[node]
        dev, n_splits = _weakest_link(nodes, branches, node)
        record["complexity"] = (record["dev"] - dev) / n_splits
        if record["complexity"] <= price:
            record["right"] = record["n_ranked"] = record["n_surrogates"] = 0
            last = node
        else:
            branches[node]["dev"], branches[node]["n_splits"] = dev, n_splits
    return node, last


@inline
def _weakest_link(nodes: np.ndarray, branches: np.ndarray, node: int) -> tuple[float, int]:
    """A branch's deviance and splits, once any child that gains less per split is pruned."""
    weak, strong = nodes[node]["right"], node + 1
    if nodes[weak]["complexity"] > nodes[strong]["complexity"]:
        weak, strong = strong, weak
    dev = branches[weak]["dev"] + branches[strong]["dev"]
    n_splits = 1 + branches[weak]["n_splits"] + branches[strong]["n_splits"]
    if (nodes[node]["dev"] - dev) / n_splits > nodes[weak]["complexity"]:
        dev = nodes[weak]["dev"] + branches[strong]["dev"]
        n_splits = 1 + branches[strong]["n_splits"]
        if (nodes[node]["dev"] - dev) / n_splits > nodes[strong]["complexity"]:
            return nodes[weak]["dev"] + nodes[strong]["dev"], 1
    return dev, n_splits
