"""Growing one of gbm's trees on the residuals of the rows in the bag."""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Bits, Floats, Ints, Words
from pyref.core.kernels import inline, signed
from pyref.models.boosting.predictors import Predictors
from pyref.models.boosting.scan import (
    Group,
    Levels,
    Split,
    best_cut,
    best_grouping,
    estimate_best_gain,
    group_of,
    is_weighted,
    no_split,
    row_of,
    sort_levels,
)
from pyref.models.trees import (
    LEFT,
    MISSING,
    RIGHT,
    Trees,
    make_leaf,
    send_level_left,
    side_of_level,
)

# The mean weight is 1. gbm divides by such a remainder, and its predictions can then run away.
_WEIGHT_LEFT_BY_ROUNDING = 1e-13

_NODE = np.dtype(
    [
        ("size", np.int64),
        ("total", float),
        ("weight", float),
        ("layer", np.int64),  # which of the two sets of lists holds the node's entries
        ("start", np.int64),
        ("end", np.int64),
        ("gain", float),  # this and what follows describe its best split
        ("variable", np.int64),
        ("cut", np.int64),
        ("child_sizes", np.int64, 3),
        ("child_totals", float, 3),
        ("child_weights", float, 3),
    ]
)


class Settings(NamedTuple):
    n_splits: int
    fewest: int
    bag_size: int
    shrinkage: float


class Workspace(NamedTuple):
    residuals: Floats
    weights: Floats | None
    is_member: Words
    """1 for the rows of the node being listed, which at first is the bag, else 0."""
    leaf: Words
    """The node that each row is in, whether or not it is in the bag."""
    lists: Bits
    """For each variable, the bag's entries in sorted order within each node's stretch."""
    nodes: np.ndarray
    open_nodes: Ints
    """The leaves so far, in the order that settles equal gains."""
    estimates: Floats
    levels: Levels

    @classmethod
    def for_data(cls, x: Predictors, weights: Floats | None, settings: Settings) -> "Workspace":
        n_variables, n_rows = x.values.shape
        return cls(
            residuals=np.empty(n_rows),
            weights=weights,
            is_member=np.empty(n_rows, np.uint32),
            leaf=np.empty(n_rows, np.uint32),
            lists=np.empty((2, n_variables, settings.bag_size + 1), np.uint64),
            nodes=np.empty(3 * settings.n_splits + 1, _NODE),
            open_nodes=np.empty(2 * settings.n_splits + 1, np.int64),
            estimates=np.zeros(n_variables),
            levels=Levels.for_count(int(x.level_counts.max())),
        )


@inline
def _is_as_counted(work: Workspace, index: int) -> bool:
    """Whether the node has as many entries as it inherited; see `scan`."""
    return work.nodes[index].end - work.nodes[index].start == work.nodes[index].size


@inline
def _find_split(x: Predictors, index: int, fewest: int, rounding: float, work: Workspace) -> None:
    node, residuals, reciprocals = work.nodes[index], work.residuals, x.reciprocals
    lists, weights, least_gain = work.lists[node.layer], work.weights, -np.inf
    group = group_of(node.size, node.total, node.weight, weights)
    if _is_as_counted(work, index) and not is_weighted(weights):
        least_gain = 0.0
        for variable in range(len(lists)):
            if not x.level_counts[variable]:
                entries = lists[variable, node.start : node.end]
                estimate = estimate_best_gain(entries, residuals, group, fewest, reciprocals)
                work.estimates[variable], least_gain = estimate, max(least_gain, estimate)
        least_gain -= rounding

    best = no_split()
    for variable in range(len(lists)):
        entries, n_levels = lists[variable, node.start : node.end], x.level_counts[variable]
        if n_levels:
            best = best_grouping(
                entries, residuals, weights, group, fewest, work.levels, variable, n_levels, best
            )
        elif work.estimates[variable] >= least_gain:
            best = best_cut(
                entries, residuals, weights, group, fewest, reciprocals, variable, least_gain, best
            )
    _remember_split(work, index, best)


@inline
def _remember_split(work: Workspace, index: int, split: Split) -> None:
    node = work.nodes[index]
    node.gain, node.variable, node.cut = split.gain, split.variable, split.cut
    node.child_sizes[LEFT], node.child_totals[LEFT], node.child_weights[LEFT] = split.left
    node.child_sizes[RIGHT], node.child_totals[RIGHT], node.child_weights[RIGHT] = split.right
    node.child_sizes[MISSING], node.child_totals[MISSING], node.child_weights[MISSING] = (
        split.missing
    )


@inline
def _add_node(work: Workspace, index: int, group: Group, layer: int, start: int) -> None:
    node = work.nodes[index]
    node.size, node.total, node.weight, node.gain = group.size, group.total, group.weight, 0.0
    node.layer, node.start, node.end = layer, start, start


@inline
def _route_rows(
    x: Predictors, index: int, first_child: int, trees: Trees, root: int, work: Workspace
) -> bool:
    """Record the node's split and move its rows. Returns whether they went as counted."""
    node, leaf = work.nodes[index], work.leaf
    entries = work.lists[node.layer, node.variable, node.start : node.end]
    values = x.values[node.variable]
    trees.variable[root + index], trees.child[root + index] = node.variable, root + first_child

    if x.level_counts[node.variable]:
        sort_levels(
            entries, work.residuals, work.weights, x.level_counts[node.variable], work.levels
        )
        for level in work.levels.order[: node.cut]:
            send_level_left(trees, root + index, level)
        for row in range(len(leaf)):
            if leaf[row] == index and np.isnan(values[row]):
                leaf[row] = first_child + MISSING
            elif leaf[row] == index:
                leaf[row] = first_child + side_of_level(trees, root + index, values[row])
        return True

    # gbm sends left what is strictly below the midpoint.
    lower = values[row_of(entries[node.cut - 1])]
    midpoint = 0.5 * (lower + values[row_of(entries[node.cut])])
    trees.threshold[root + index] = np.nextafter(midpoint, -np.inf)
    for row in range(len(leaf)):
        side = (values[row] >= midpoint) + MISSING * np.isnan(values[row])
        leaf[row] = np.uint32(first_child + side) if leaf[row] == np.uint32(index) else leaf[row]
    return midpoint > lower


@inline
def _list_node(source: Bits, is_member: Words, target: Bits) -> int:
    """Copy and count the entries whose row is a member. One more place of `target` is spoilt."""
    count = np.uint64(0)
    for entry in source:
        target[count] = entry
        count += is_member[row_of(entry)]
    return signed(count)


@inline
def _list_child(index: int, child_index: int, work: Workspace) -> None:
    node, child = work.nodes[index], work.nodes[child_index]
    for row in range(len(work.leaf)):
        work.is_member[row] = work.leaf[row] == np.uint32(child_index)
    for variable in range(work.lists.shape[1]):
        source, target = work.lists[node.layer, variable], work.lists[child.layer, variable]
        entries, neighbour = source[node.start : node.end], target[node.end]
        child.end = child.start + _list_node(entries, work.is_member, target[child.start :])
        target[node.end] = neighbour


@inline
def _set_values(n_nodes: int, settings: Settings, trees: Trees, root: int, work: Workspace) -> None:
    """Give each leaf its shrunken mean residual, or NaN if its rows have no weight.

    A missing branch with too few rows takes the weighted mean of the other two.
    """
    nodes, values = work.nodes, trees.value[root : root + n_nodes]
    for index in range(n_nodes - 1, -1, -1):
        child = trees.child[root + index] - root
        if child == index:
            has_weight = nodes[index].weight > _WEIGHT_LEFT_BY_ROUNDING * settings.bag_size
            values[index] = nodes[index].total / nodes[index].weight if has_weight else np.nan
            continue
        left, right, missing = child + LEFT, child + RIGHT, child + MISSING
        total = nodes[left].weight * values[left] + nodes[right].weight * values[right]
        weight = nodes[left].weight + nodes[right].weight
        if nodes[missing].size < settings.fewest:
            values[index] = values[missing] = total / weight
        else:
            total += nodes[missing].weight * values[missing]
            values[index] = total / (weight + nodes[missing].weight)
    for index in range(n_nodes):
        values[index] *= settings.shrinkage


@inline
def grow_tree(
    x: Predictors,
    bag: Group,
    rounding: float,
    settings: Settings,
    trees: Trees,
    tree: int,
    gains: Floats,
    work: Workspace,
) -> None:
    """Grow tree number `tree`, splitting the best leaf each time."""
    root, n_nodes, n_scanned, n_open = trees.start[tree], 1, 0, 1
    _add_node(work, 0, bag, 0, 0)
    make_leaf(trees, root, 0.0)
    work.open_nodes[0] = 0
    for variable in range(len(x.entries)):
        work.nodes[0].end = _list_node(x.entries[variable], work.is_member, work.lists[0, variable])
    for row in range(len(work.leaf)):
        work.leaf[row] = 0

    for splits_to_come in range(settings.n_splits - 1, -1, -1):
        for index in range(n_scanned, n_nodes):
            if work.nodes[index].end > work.nodes[index].start:
                _find_split(x, index, settings.fewest, rounding, work)
        n_scanned, place = n_nodes, 0
        for other in range(1, n_open):
            if work.nodes[work.open_nodes[other]].gain > work.nodes[work.open_nodes[place]].gain:
                place = other
        index = work.open_nodes[place]
        node = work.nodes[index]
        if node.gain == 0:
            break

        gains[node.variable] += node.gain
        as_counted = _route_rows(x, index, n_nodes, trees, root, work) & _is_as_counted(work, index)
        start = node.start
        for side in range(3):
            child = Group(node.child_sizes[side], node.child_totals[side], node.child_weights[side])
            _add_node(work, n_nodes + side, child, 1 - node.layer, start)
            make_leaf(trees, root + n_nodes + side, 0.0)
            if splits_to_come and (child.size >= 2 * settings.fewest or not as_counted):
                _list_child(index, n_nodes + side, work)
            start = work.nodes[n_nodes + side].end
        work.open_nodes[place] = n_nodes + LEFT
        work.open_nodes[n_open], work.open_nodes[n_open + 1] = n_nodes + RIGHT, n_nodes + MISSING
        n_nodes, n_open = n_nodes + 3, n_open + 2

    _set_values(n_nodes, settings, trees, root, work)
    trees.start[tree + 1] = root + n_nodes
