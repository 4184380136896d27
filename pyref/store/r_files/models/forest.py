"""randomForest's regression forests."""

import numpy as np

from pyref.core.arrays import Ints
from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder
from pyref.models.forest import RandomForest, ReseededForest
from pyref.models.forest.predictors import MOST_LEVELS
from pyref.models.trees import Trees
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    data_classes,
    literal_arguments,
    numbers_encoder,
    reading_with,
    require_same_columns,
    unexpanded_encoder,
    with_spans,
)
from pyref.store.r_files.trees import Nodes, Splits, as_trees

_LEAF = -1


def _bare(saved: RObject) -> RandomForest:
    columns = _columns(saved)
    if "terms" not in saved:
        is_named = bool(saved["forest"]["ncat"].names)
        encoder = Encoder(columns) if is_named else numbers_encoder([], len(columns))
        return _forest(saved, encoder, RandomForest)
    for name, kind in data_classes(saved["terms"]):
        if kind in ("ordered", "character"):
            raise InputError(
                f"randomForest took the {kind} predictor {name!r} as numbers, and did not save "
                "which level each stands for. In R, fit it with x and y, and factors for text."
            )
    return _forest(saved, unexpanded_encoder(saved["terms"], columns), RandomForest)


def _final(final: FinalModel, estimator: type[RandomForest] = RandomForest) -> RandomForest:
    columns = _columns(final.saved)
    require_same_columns([c.name for c in final.columns], [c.name for c in columns])
    for given, saved in zip(final.columns, columns, strict=True):
        if given.levels != saved.levels:
            raise InputError(
                f"The forest did not save the levels of {given.name!r}, as happens with text."
            )
    return _forest(final.saved, Encoder(final.columns), estimator)


def _columns(saved: RObject) -> tuple[Column, ...]:
    if saved["type"].item() != "regression":
        raise InputError(f"It is a forest for {saved['type'].item()}. pyref does regression only.")
    if "forest" not in saved:
        raise InputError("It has no trees. In R, fit it with keep.forest = TRUE.")
    counts, columns = saved["forest"]["ncat"].integers().tolist(), []
    names = saved["importance"].dimnames(0) or saved["importance"].names
    all_levels = saved["forest"].get("xlevels") or [RObject("NULL")] * len(counts)
    for name, count, labels in zip(names, counts, all_levels, strict=True):
        levels = tuple(labels.strings()) if labels.type == "character" else ()
        if count > 1 and not count == len(levels) <= MOST_LEVELS:
            raise InputError(f"The forest did not save the levels of the factor {name!r}.")
        columns.append(
            Column(name, "factor" if count > 1 else "ordered" if levels else "number", levels)
        )
    return tuple(columns)


def _forest(saved: RObject, encoder: Encoder, estimator: type[RandomForest]) -> RandomForest:
    counts = saved["forest"]["ncat"].integers()
    trees = _trees(saved["forest"], np.where(counts > 1, counts, 0))
    if "coefs" in saved:  # corr.bias
        offset, slope = saved["coefs"].numbers()
        trees.value[:] = offset + slope * trees.value
    measures = saved["importance"].numbers().reshape(len(counts), -1)
    is_permuted = measures.shape[1] == 2 and "importanceSD" in saved
    model = estimator(
        ntree=len(trees.start) - 1,
        mtry=int(saved["mtry"].item()),
        importance=is_permuted,
        **literal_arguments(saved, "nodesize", "maxnodes", "replace", "sampsize"),
    )
    increase = (measures[:, 0], saved["importanceSD"].numbers()) if is_permuted else None
    encoder = with_spans(encoder, {}, saved.get("y").numbers())
    reading_with(encoder, model).with_trees(trees, measures[:, -1], increase)
    if "mse" in saved:  # combined forests have none
        model.mse_, model.rsq_ = saved["mse"].numbers(), saved["rsq"].numbers()
        model.oob_prediction_ = saved["predicted"].numbers()
        model.oob_times_ = saved["oob.times"].integers()
    return model


def _trees(forest: RObject, level_counts: Ints) -> Trees:
    sizes, height = forest["ndbigtree"].integers(), forest["nodestatus"].shape[0]

    def table(name: str) -> np.ndarray:
        """One row for each tree, read in place."""
        return forest[name].data.reshape(len(sizes), height)

    is_split = table("nodestatus") != _LEAF
    is_node = np.arange(height) < sizes[:, None]
    at = np.flatnonzero(is_split & is_node)
    left, right, variable, point = (
        table(name).take(at) for name in ("leftDaughter", "rightDaughter", "bestvar", "xbestsplit")
    )
    variable = variable.astype(np.int64) - 1
    # A split on a factor is a number whose bits are the levels that go left.
    is_packed = (level_counts.take(variable, mode="clip") > 0) & (point >= 0) & (point < 2**64)
    splits = Splits(
        children=np.column_stack([left, right]).astype(np.int64) - 1,
        variable=variable,
        threshold=point,
        left_levels=np.where(is_packed, point, 0).astype(np.uint64)[:, None],
    )
    return as_trees(
        Nodes(sizes, is_split[is_node], table("nodepred")[is_node]), splits, level_counts
    )


IMPORTERS = {"randomForest": _bare, "randomForest.formula": _bare}
FINAL_MODELS = {"rf": _final, "parRF": lambda final: _final(final, ReseededForest)}
