"""gbm's boosted trees."""

import numpy as np

from pyref.core.arrays import Bits, Floats, Ints
from pyref.core.design import Column
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.models.boosting import GBM
from pyref.models.boosting.predictors import Recoding
from pyref.models.boosting.scan import MOST_LEVELS
from pyref.models.trees import Trees
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    reading_with,
    require_same_columns,
    unexpanded_encoder,
    with_spans,
)
from pyref.store.r_files.trees import Nodes, Splits, as_trees

_WITHOUT_LINK = ("gaussian", "laplace", "quantile", "tdist")
_LEFT = -1


def _bare(saved: RObject) -> GBM:
    columns = _columns(saved)
    encoder = unexpanded_encoder(saved["Terms"], columns) if "Terms" in saved else Encoder(columns)
    # As predict.gbm chooses, when it is not told how many trees to use.
    held_out = "valid.error" if saved.get("train.fraction").item(1) < 1 else "cv.error"
    best = int(np.nanargmin(saved[held_out].numbers())) + 1 if held_out in saved else None
    return _boosted(saved, encoder, best)


def _final(final: FinalModel) -> GBM:
    require_same_columns([c.name for c in final.columns], final.saved["var.names"].strings())
    return _boosted(final.saved, Encoder(final.columns), final.tuning["n.trees"])


def _columns(saved: RObject) -> tuple[Column, ...]:
    described = saved["var.names"].strings(), saved["var.type"].integers(), saved["var.levels"]
    return tuple(
        Column(name, "factor" if count else "ordered", tuple(levels.strings()))
        if levels.type == "character"
        else Column(name)
        for name, count, levels in zip(*described, strict=True)
    )


def _boosted(saved: RObject, encoder: Encoder, best: float | None) -> GBM:
    distribution = saved["distribution"]["name"].item()
    if distribution not in _WITHOUT_LINK:
        raise InputError(
            f"It is a gbm with the {distribution} distribution. "
            f"pyref opens those for regression: {', '.join(_WITHOUT_LINK)}."
        )
    trained = _columns(saved)
    level_counts = np.array([len(c.levels) * (c.kind == "factor") for c in trained])
    if level_counts.max() > MOST_LEVELS or (level_counts != saved["var.type"].integers()).any():
        raise InputError("Its factors' levels do not fit its trees.")
    trees, gains = _trees(saved, level_counts)
    n_trees = len(trees.start) - 1
    model = GBM(
        n_trees=n_trees,
        interaction_depth=int(saved["interaction.depth"].item()),
        n_minobsinnode=int(saved["n.minobsinnode"].item()),
        shrinkage=saved["shrinkage"].item(),
        bag_fraction=saved["bag.fraction"].item(),
        distribution=distribution,
    )
    best = None if best is None else require_count("n.trees", best, 1, n_trees)
    counted = gains[: best or n_trees]
    influence = np.bincount(
        np.concatenate([variables for variables, _ in counted]),
        np.concatenate([amounts for _, amounts in counted]),
        len(trained),
    )
    recoding, start = _recoding(encoder.columns, trained), float(saved["initF"].item())
    errors = saved["train.error"].numbers().reshape(n_trees)
    # For a number, var.levels holds its deciles.
    deciles = {c.name: x.data for c, x in zip(encoder.columns, saved["var.levels"], strict=True)}
    encoder = with_spans(encoder, deciles, saved.get("data").get("y").numbers())
    model.fit_ = saved.get("fit").numbers()
    return reading_with(encoder, model).with_trees(trees, start, recoding, influence, errors, best)


def _recoding(given: tuple[Column, ...], trained: tuple[Column, ...]) -> Recoding:
    """A level that gbm never saw counts as missing."""
    recoding = {}
    for position, (column, known) in enumerate(zip(given, trained, strict=True)):
        if bool(column.levels) != bool(known.levels):
            raise InputError(f"R did not save the levels of the factor {column.name!r}.")
        if known.levels:
            codes = {level: i + (known.kind == "factor") for i, level in enumerate(known.levels)}
            recoding[position] = np.array([np.nan, *(codes.get(x, np.nan) for x in column.levels)])
    return recoding


def _trees(saved: RObject, level_counts: Ints) -> tuple[Trees, list[tuple[Ints, Floats]]]:
    """The trees, and for each the variables and gains of its splits."""
    tables = [[part.data for part in tree][:6] for tree in saved["trees"]]
    variable, point, *children, gain = map(np.concatenate, zip(*tables, strict=True))
    sizes, is_split = np.array([len(table[0]) for table in tables]), variable >= 0
    variable, cut = variable[is_split].astype(np.int64), point[is_split]
    splits = Splits(
        children=np.column_stack(children)[is_split].astype(np.int64),
        variable=variable,
        threshold=np.nextafter(cut, -np.inf),  # gbm sends only smaller values left
        left_levels=_left_levels(saved.get("c.splits"), cut, level_counts[variable]),
    )
    trees = as_trees(Nodes(sizes, is_split, point), splits, level_counts)
    ends = np.cumsum(is_split)[np.cumsum(sizes)[:-1] - 1]
    return trees, list(zip(np.split(variable, ends), np.split(gain[is_split], ends), strict=True))


def _left_levels(sides_by_split: RObject, cut: Floats, n_levels: Ints) -> Bits:
    """The cut of a split on a factor is its place in a list of each level's side."""
    bits = np.zeros((len(cut), MOST_LEVELS // 8), np.uint8)
    for split in np.flatnonzero(n_levels).tolist():
        sides = sides_by_split[int(cut[split])].integers()
        if len(sides) != n_levels[split] or (np.abs(sides) != 1).any():
            raise InputError("A split on a factor does not give each level a side.")
        packed = np.packbits(sides == _LEFT, bitorder="little")
        bits[split, : len(packed)] = packed
    return bits.view("<u8")


IMPORTERS = {"gbm": _bare}
FINAL_MODELS = {"gbm": _final}
