"""A tree with competitor and surrogate splits, and how a row finds its way down."""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Bools, Floats, Ints
from pyref.core.kernels import inline, kernel

LEFT, UNDECIDED, RIGHT = -1, 0, 1

_NODE = np.dtype(
    [
        ("number", np.int64),  # the children of k are 2k and 2k + 1
        ("parent", np.int64),
        ("right", np.int64),  # the left child always comes next
        ("n", np.int64),
        ("wt", np.float64),
        ("dev", np.float64),
        ("yval", np.float64),
        ("complexity", np.float64),
        ("first_split", np.int64),
        ("n_ranked", np.int64),  # the split that is made and its competitors; 0 in a leaf
        ("n_surrogates", np.int64),
        ("heavier_side", np.int64),
    ]
)
_SPLIT = np.dtype(
    [
        ("variable", np.int64),
        ("count", np.int64),
        ("ncat", np.int64),  # a factor's number of levels, or the side of values below `point`
        ("improve", np.float64),
        ("point", np.float64),
        ("adj", np.float64),
    ]
)


class Tree(NamedTuple):
    """Nodes depth first, and for each its split, then its competitors, then its surrogates."""

    nodes: np.ndarray
    splits: np.ndarray
    sides: np.ndarray
    """For each split on a factor, the side that each level takes."""

    @classmethod
    def empty(cls, n_nodes: int, n_splits: int, n_levels: int) -> "Tree":
        sides = np.empty((n_splits, n_levels), np.int8)
        return cls(np.empty(n_nodes, _NODE), np.empty(n_splits, _SPLIT), sides)

    @property
    def is_split(self) -> Bools:
        return self.nodes["n_ranked"] > 0

    def places(self) -> tuple[Ints, Ints]:
        """For each split, its node and its rank there."""
        counts = self.nodes["n_ranked"] + self.nodes["n_surrogates"]
        node = np.repeat(np.arange(len(counts)), counts)
        return node, np.arange(len(node)) - self.nodes["first_split"][node]

    def pruned(self, cp: float) -> "Tree":
        """Without the splits whose complexity is `cp` or less."""
        stays_split = self.is_split & (self.nodes["complexity"] > cp)
        is_kept = np.append(True, stays_split[self.nodes["parent"][1:]])
        nodes, new_position = self.nodes[is_kept], np.cumsum(is_kept) - 1
        for link in ("parent", "right"):
            nodes[link] = new_position[nodes[link]]
        for field in ("right", "n_ranked", "n_surrogates"):
            nodes[field] *= stays_split[is_kept]
        counts = nodes["n_ranked"] + nodes["n_surrogates"]
        nodes["first_split"] = np.cumsum(counts) - counts
        kept_splits = stays_split[self.places()[0]]
        return Tree(nodes, self.splits[kept_splits], self.sides[kept_splits])

    def improvements(self, n_variables: int) -> Floats:
        """Each variable's improvements, added over its splits and competitor splits."""
        node, rank = self.places()
        ranked = self.splits[rank < self.nodes["n_ranked"][node]]
        return np.bincount(ranked["variable"], ranked["improve"], n_variables).astype(float)

    def importance(self, n_variables: int) -> Floats:
        """The deviance that each variable's splits remove, with a share for its surrogates."""
        node, rank = self.places()
        owners = self.nodes[node]
        removed = self.splits["improve"][owners["first_split"]] * owners["dev"]
        credit = removed * np.where(rank == 0, 1, self.splits["adj"])
        return np.bincount(self.splits["variable"], credit, n_variables).astype(float)


@inline
def side_at(tree: Tree, split: int, value: float) -> int:
    if np.isnan(value):
        return UNDECIDED
    ncat = tree.splits[split]["ncat"]
    if ncat > 1:
        return int(tree.sides[split, int(value) - 1])
    return int(ncat if value < tree.splits[split]["point"] else -ncat)


@inline
def by_surrogate(tree: Tree, node: int, row: Floats) -> tuple[int, int]:
    """The side that the first usable surrogate gives, and that surrogate."""
    first = tree.nodes[node]["first_split"] + tree.nodes[node]["n_ranked"]
    for split in range(first, first + tree.nodes[node]["n_surrogates"]):
        side = side_at(tree, split, row[tree.splits[split]["variable"]])
        if side != UNDECIDED:
            return side, split
    return UNDECIDED, 0


@inline
def side_of_new_row(tree: Tree, node: int, row: Floats, usesurrogate: int) -> int:
    """A level that the node never saw counts as missing."""
    split = tree.nodes[node]["first_split"]
    side = side_at(tree, split, row[tree.splits[split]["variable"]])
    if side == UNDECIDED and usesurrogate > 0:
        return by_surrogate(tree, node, row)[0]
    return side


@inline
def child(tree: Tree, node: int, side: int) -> int:
    return node + 1 if side == LEFT else int(tree.nodes[node]["right"])


@kernel
def predict_pruned(tree: Tree, x: Floats, falling_cps: Floats, usesurrogate: int) -> Floats:
    """One row of predictions for each `cp`. A row that cannot go on takes its node's mean."""
    nodes, predictions = tree.nodes, np.empty((len(falling_cps), len(x)))
    for row in range(len(x)):
        node = 0
        for stage in range(len(falling_cps)):
            while nodes[node]["n_ranked"] and nodes[node]["complexity"] > falling_cps[stage]:
                side = side_of_new_row(tree, node, x[row], usesurrogate)
                if side == UNDECIDED and usesurrogate == 2:
                    side = np.sign(nodes[nodes[node]["right"]]["n"] - nodes[node + 1]["n"])
                if side == UNDECIDED:
                    break
                node = child(tree, node, side)
            predictions[stage, row] = nodes[node]["yval"]
    return predictions


def predict(tree: Tree, x: Floats, usesurrogate: int) -> Floats:
    return predict_pruned(tree, x, np.array([-np.inf]), usesurrogate)[0]
