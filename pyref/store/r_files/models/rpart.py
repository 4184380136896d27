"""rpart's trees, and ipred's bags of them."""

from typing import Any

import numpy as np

from pyref.core.arrays import Ints
from pyref.core.design import Column
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.models.rpart import BaggedTrees, RPart
from pyref.models.rpart.estimator import RPartByDepth
from pyref.models.rpart.tree import LEFT, RIGHT, UNDECIDED, Tree
from pyref.store.r_files.checks import finite
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import formula_encoder, reading_with, unquoted
from pyref.store.r_files.values import as_frame

_COUNTS = ("minsplit", "minbucket", "maxcompete", "maxsurrogate", "surrogatestyle", "maxdepth")
_MOST_SIDES = 2**28


def _tree(saved: RObject, columns: tuple[Column, ...]) -> Tree:
    if (method := saved["method"].item()) != "anova":
        raise InputError(f'pyref opens trees with method = "anova" only, not {method!r}.')
    frame, splits = saved["frame"], saved.get("splits")
    n_nodes, n_splits = len(frame["var"]), len(splits.dimnames(0))
    n_levels = max(len(column.levels) for column in columns)
    require_count("Splits times levels", n_splits * n_levels, 0, _MOST_SIDES)
    tree = Tree.empty(require_count("The number of nodes", n_nodes), n_splits, n_levels)
    _fill_nodes(tree, frame)
    if n_splits:
        _fill_splits(tree, saved, columns)
    return tree


def _fill_nodes(tree: Tree, frame: RObject) -> None:
    nodes, is_split = tree.nodes, np.array(frame["var"].strings()) != "<leaf>"
    index = as_frame(frame).index
    nodes["number"] = index + 1 if index.dtype.kind == "i" else index.astype(np.int64)
    nodes["parent"], nodes["right"] = _links(nodes["number"].tolist(), is_split.tolist())
    nodes["n"], nodes["heavier_side"] = frame["n"].integers(), UNDECIDED
    nodes["yval"] = finite(frame["yval"], "node means", len(nodes))
    for field in ("wt", "dev", "complexity"):
        nodes[field] = frame[field].numbers()
    rivals, surrogates = frame["ncompete"].integers(), frame["nsurrogate"].integers()
    nodes["n_ranked"], nodes["n_surrogates"] = (rivals + 1) * is_split, surrogates * is_split
    counts = nodes["n_ranked"] + nodes["n_surrogates"]
    nodes["first_split"] = np.cumsum(counts) - counts
    if min(rivals.min(), surrogates.min()) < 0 or sum(counts.tolist()) != len(tree.splits):
        raise InputError("The tree's nodes do not account for its splits.")
    if not np.isfinite(nodes["complexity"][is_split]).all():
        raise InputError("A split of the tree has no complexity.")


def _links(numbers: list[int], is_split: list[bool]) -> tuple[Ints, Ints]:
    """Each node's parent and right child, once it is certain that they form a tree, depth first."""
    parents, rights = np.zeros((2, len(numbers)), np.int64)
    awaited = [(1, 0)]
    for place, number in enumerate(numbers):
        if not awaited or awaited[-1][0] != number:
            raise InputError(f"Node {number} of the tree is out of place.")
        parents[place] = awaited.pop()[1]
        if place and number % 2:
            rights[parents[place]] = place
        if is_split[place]:
            awaited += [(2 * number + 1, place), (2 * number, place)]
    if awaited:
        raise InputError(f"Node {awaited[-1][0]} of the tree is missing.")
    return parents, rights


def _fill_splits(tree: Tree, saved: RObject, columns: tuple[Column, ...]) -> None:
    splits, names = tree.splits, [unquoted(column.name) for column in columns]
    used = list(map(unquoted, saved["splits"].dimnames(0)))
    for name in set(used):
        if names.count(name) != 1:
            raise InputError(f"The tree splits on {name!r}, which is not one of its columns.")
    places = {name: place for place, name in enumerate(names)}
    splits["variable"] = [places[name] for name in used]
    count, ncat, improve, point, adj = saved["splits"].numbers().reshape(len(splits), 5).T
    splits["count"], splits["improve"], splits["adj"] = np.nan_to_num(count), improve, adj
    is_factor = np.array([bool(column.levels) for column in columns])[splits["variable"]]
    if (np.abs(ncat[~is_factor]) != 1).any() or np.isnan(point).any():
        raise InputError("The tree has a split on a number with no direction or no value.")
    splits["ncat"], splits["point"] = np.where(is_factor, 0, ncat), point
    tree.sides[:] = UNDECIDED
    for variable in np.unique(splits["variable"][is_factor]):
        _fill_sides(tree, saved, np.flatnonzero(splits["variable"] == variable), columns[variable])


def _fill_sides(tree: Tree, saved: RObject, splits: Ints, column: Column) -> None:
    """For the splits on one factor. Each points to a row of `csplit`, of 1, 2 or 3 by level."""
    xlevels, table = saved.attr("xlevels"), saved["csplit"].integers()
    levels = xlevels[list(map(unquoted, xlevels.names)).index(unquoted(column.name))].strings()
    if sorted(levels) != sorted(column.levels) or len(levels) < 2:
        raise InputError(f"The tree was grown with other levels of {column.name!r}.")
    rows = tree.splits["point"][splits] - 1
    if not (np.isin(rows, range(len(table))).all() and np.isin(table, (1, 2, 3)).all()):
        raise InputError(f"The tree has a split on {column.name!r} that divides no levels.")
    sides = table[rows.astype(int)][:, [levels.index(level) for level in column.levels]] - 2
    tree.splits["ncat"][splits], tree.sides[splits, : len(levels)] = len(levels), sides
    if column.kind == "ordered":  # which our trees cut as they do a number
        if (sides == UNDECIDED).any() or ((np.diff(sides) != 0).sum(axis=1) > 1).any():
            raise InputError(f"The tree has a split that ignores the order of {column.name!r}.")
        tree.splits["ncat"][splits] = np.where(sides[:, 0] == LEFT, LEFT, RIGHT)
        tree.splits["point"][splits] = (sides == sides[:, :1]).sum(axis=1) + 0.5


def _settings(saved: RObject) -> dict[str, Any]:
    control = saved["control"]
    settings = {name: int(control[name].item()) for name in _COUNTS if name in control}
    use = require_count("usesurrogate", control["usesurrogate"].integers().item(), 0, 2)
    return settings | {"cp": control["cp"].item(), "usesurrogate": use}


def _single(saved: RObject, encoder: Encoder, estimator: type[RPart] = RPart, **own: Any) -> RPart:
    model = reading_with(encoder, estimator(**_settings(saved) | own))
    model.tree_, model.usesurrogate_ = _tree(saved, model.columns_), model.usesurrogate
    model.prunings_ = saved["cptable"].numbers()
    return model


def _bagged(saved: RObject, encoder: Encoder) -> BaggedTrees:
    if saved["comb"].item():
        raise InputError("pyref cannot open bagged trees that were combined with other models.")
    trees = [member["btree"] for member in saved["mtrees"]]
    settings, levels = _settings(trees[0]), _levels(trees[0])
    if any(_levels(tree) != levels or _settings(tree) != settings for tree in trees):
        raise InputError("The bagged trees differ in their settings or their factors' levels.")
    model = reading_with(encoder, BaggedTrees(nbagg=len(trees), oob_score=False, **settings))
    model.trees_ = [_tree(tree, model.columns_) for tree in trees]
    model.usesurrogate_ = model.usesurrogate
    return model


def _levels(saved: RObject) -> list[list[str]]:
    return [levels.strings() for levels in saved.attr("xlevels")]


def _encoder(saved: RObject) -> Encoder:
    return formula_encoder(saved["terms"], saved.attr("xlevels"))


IMPORTERS = {
    "rpart": lambda saved: _single(saved, _encoder(saved)),
    "regbagg": lambda saved: _bagged(saved, _encoder(saved["mtrees"][0]["btree"])),
}
FINAL_MODELS = {
    "rpart": lambda final: _single(
        final.saved, Encoder(final.columns), cp=final.tuning["cp"], xval=0, post_prune=True
    ),
    "rpart2": lambda final: _single(final.saved, Encoder(final.columns), RPartByDepth, xval=0),
    "treebag": lambda final: _bagged(final.saved, Encoder(final.columns)),
}
