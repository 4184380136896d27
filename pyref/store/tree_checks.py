"""Checks that every way down a tree stays inside its arrays, and ends."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyref.core.design import Column
from pyref.models.rpart.tree import Tree
from pyref.models.trees import Trees
from pyref.store.checks import (
    require,
    require_all,
    require_array,
    require_indices,
    require_whole,
    width,
)


def _flat_trees(trees: Any, n_columns: int, n_children: int) -> int:
    """Returns the highest code of a level that the trees can look up."""
    require(isinstance(trees, Trees), "the trees are not trees")
    require_array("roots", trees.start, None, dtype=np.int64)
    require_array("values", trees.value, None)
    count = len(trees.value)
    require_array("children", trees.child, count, dtype=np.uint32)
    require_array("variables", trees.variable, count, dtype=np.uint32)
    require_array("thresholds", trees.threshold, count)
    require_array("levels", trees.left_levels, count, None, dtype=np.uint64)
    require_array("level counts", trees.level_counts, n_columns, dtype=np.int64)
    require_indices("the roots", trees.start[:-1], count)
    require(len(trees.start) > 1 and trees.start[-1] == count, "the trees do not add up")
    require_indices("the variables", trees.variable, n_columns)
    nodes, child = np.arange(count), trees.child.astype(np.int64)
    stays = (child == nodes) & (trees.threshold == np.inf)
    descends = (child > nodes) & (child + n_children <= count)
    require((stays | descends).all(), "a node's children are out of range")
    return 64 * trees.left_levels.shape[1]


def forest(model: Any) -> None:
    most = _flat_trees(model.trees_, len(model.columns_), n_children=2)
    for position in np.flatnonzero(model.trees_.level_counts):
        require(0 < len(model.columns_[position].levels) <= most, "a factor's levels do not fit")


def boosting(model: Any) -> None:
    most = _flat_trees(model.trees_, len(model.columns_), n_children=3)
    require_array("errors", model.train_error_, len(model.trees_.start) - 1)
    require(isinstance(model.init_f_, float), "the starting value is not a number")
    require(isinstance(model._recoding, dict), "the factors' codes have the wrong type")
    for position, codes in model._recoding.items():
        require_whole("a factor's position", position, 0, len(model.columns_) - 1)
        require_array("codes", codes, len(model.columns_[position].levels) + 1)
    for position in np.flatnonzero(model.trees_.level_counts).tolist():
        codes = model._recoding[position]
        require(not ((codes < 1) | (codes > most)).any(), "a factor's levels do not fit")


def _rpart_tree(tree: Tree, columns: Sequence[Column]) -> None:
    nodes, splits = tree.nodes, tree.splits
    require(len(nodes), "a tree has no root")
    for name in ("first_split", "n_ranked", "n_surrogates"):
        require_indices("the splits", nodes[name], len(splits) + 1)
    ends = nodes["first_split"] + nodes["n_ranked"] + nodes["n_surrogates"]
    require_indices("the splits", ends, len(splits) + 1)
    parents = np.flatnonzero(tree.is_split)
    right = nodes["right"][parents]
    require(((right > parents + 1) & (right < len(nodes))).all(), "a child is out of range")
    require_indices("the variables", splits["variable"], len(columns))
    require_array("sides", tree.sides, len(splits), None, dtype=np.int8)
    for position in np.unique(splits["variable"][splits["ncat"] > 1]):
        fits = 0 < len(columns[position].levels) <= tree.sides.shape[1]
        require(fits, "a factor's levels do not fit")


def rpart(model: Any) -> None:
    trees = [model.tree_] if hasattr(model, "tree_") else model.trees_
    require_all("the trees", trees, Tree)
    require(trees, "there are no trees")
    require_whole("usesurrogate", model.usesurrogate_, 0, 2)
    for tree in trees:
        _rpart_tree(tree, model.columns_)


def xgboost(model: Any) -> None:
    """The library trusts the indices in a model, so they are checked in its JSON."""
    require_array("the booster", model.raw_, None, dtype=np.uint8)
    try:
        saved = json.loads(model.raw_.tobytes().decode())
    except RecursionError:
        raise ValueError("the booster nests too deeply") from None
    learner, count = saved["learner"], width(model)
    sizes, booster = learner["learner_model_param"], learner["gradient_booster"]
    is_plain = (
        booster["name"] == "gbtree"
        and learner["objective"]["name"].startswith(("reg:", "count:"))
        and (sizes["num_feature"], sizes["num_class"], sizes["num_target"])
        == (str(count), "0", "1")
        and not any(booster["model"].get("cats", {}).values())
    )
    require(is_plain, "the booster is not one of trees for these columns")
    booster, n_trees = booster["model"], len(booster["model"]["trees"])
    each_round = int(booster["gbtree_model_param"]["num_parallel_tree"])
    require_whole("nrounds", model.nrounds_, 1, n_trees // each_round)
    adds_up = (
        booster["gbtree_model_param"]["num_trees"] == str(n_trees)
        and n_trees % each_round == 0
        and booster["tree_info"] == [0] * n_trees
        and booster["iteration_indptr"] == list(range(0, n_trees + 1, each_round))
        and [tree["id"] for tree in booster["trees"]] == list(range(n_trees))
    )
    require(adds_up, "the trees do not add up")
    for tree in booster["trees"]:
        xgboost_tree(tree, count)
    # Written anew, so that the library reads just what was checked.
    model.raw_ = np.frombuffer(json.dumps(saved).encode(), np.uint8)


def xgboost_tree(tree: dict[str, Any], n_columns: int) -> None:
    left, right = np.array(tree["left_children"]), np.array(tree["right_children"])
    lengths = {len(part) for name, part in tree.items() if isinstance(part, list) and part}
    sizes = tree["tree_param"]
    is_plain = (
        lengths == {len(left)} == {len(right)} == {len(tree["split_indices"])}
        and (sizes["num_nodes"], sizes["num_feature"]) == (str(len(left)), str(n_columns))
        and sizes["size_leaf_vector"] in ("0", "1")
        and not any(tree["split_type"])
        and not any(part for name, part in tree.items() if name.startswith("categories"))
    )
    require(is_plain, "a tree's arrays do not fit together")
    require_indices("the parents", np.array(tree["parents"], int)[1:], len(left))
    # Pruning frees nodes for reuse, so a child may come before its parent. With one parent for
    # each node and none for the root, every way down still ends.
    is_split = left != -1
    children = np.concatenate([left[is_split], right[is_split]])
    require_indices("the children", children - 1, len(left) - 1)
    require((right == np.where(is_split, left + 1, -1)).all(), "two children are not neighbours")
    require(len(np.unique(children)) == len(children), "a node has two parents")
    require_indices("the variables", np.array(tree["split_indices"])[is_split], n_columns)
