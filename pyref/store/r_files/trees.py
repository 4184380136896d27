"""R's tables of nodes as our `Trees`."""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Bits, Bools, Floats, Ints
from pyref.core.errors import InputError
from pyref.models.trees import Trees


class Nodes(NamedTuple):
    """All trees end to end, each with its root first."""

    sizes: Ints
    is_split: Bools
    value: Floats


class Splits(NamedTuple):
    """One row for each node that is split, in the order of the nodes."""

    children: Ints
    """Zero-based within the tree: left, right and, if any, missing."""
    variable: Ints
    threshold: Floats
    left_levels: Bits


def as_trees(nodes: Nodes, splits: Splits, level_counts: Ints) -> Trees:
    """Makes each node's children neighbours, having checked that every path ends at a leaf."""
    if not len(nodes.sizes) or nodes.sizes.min() < 1 or nodes.sizes.sum() != len(nodes.is_split):
        raise InputError("Its trees are damaged: their sizes do not add up.")
    n_trees, (n_splits, n_children) = len(nodes.sizes), splits.children.shape
    roots, parents = np.cumsum(nodes.sizes) - nodes.sizes, np.flatnonzero(nodes.is_split)
    splits_before = np.append(np.searchsorted(parents, roots), n_splits)
    tree = np.repeat(np.arange(n_trees), np.diff(splits_before))
    children = splits.children + roots[tree, None]
    if (
        (children <= parents[:, None]).any()
        or (splits.children >= nodes.sizes[tree, None]).any()
        or ((splits.variable < 0) | (splits.variable >= len(level_counts))).any()
    ):
        raise InputError("Its trees are damaged: a split leads nowhere.")

    start = np.arange(n_trees + 1) + n_children * splits_before
    origin = np.insert(children.ravel(), n_children * splits_before[:-1], roots)
    at = np.flatnonzero(nodes.is_split[origin])
    split = (np.cumsum(nodes.is_split) - 1)[origin[at]]
    trees = Trees.empty(n_trees, len(origin), level_counts)
    trees.start[:], trees.value[:] = start, nodes.value[origin]
    trees.child[:], trees.variable[:], trees.threshold[:] = np.arange(len(origin)), 0, np.inf
    trees.child[at] = tree[split] + 1 + n_children * split
    trees.variable[at], trees.threshold[at] = splits.variable[split], splits.threshold[split]
    trees.left_levels[at] = splits.left_levels[split, : trees.left_levels.shape[1]]
    return trees
