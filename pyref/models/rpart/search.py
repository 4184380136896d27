"""Each variable's best split of a node, ranked. Sums are taken in R's order, which settles ties."""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints, Words
from pyref.core.kernels import inline, routine
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.tree import LEFT, RIGHT, UNDECIDED, Tree

DRAFT = -1
"""The tree's last split holds a candidate until it is ranked."""
NEGLIGIBLE = 1e-10


class Workspace(NamedTuple):
    order: Words
    """For each variable, the rows in its order. Each node owns one stretch."""
    side: np.ndarray
    """Where the split in hand sends each row."""
    rows: Words
    level_rows: Ints
    level_sums: Floats
    """This and `level_rows` have two tallies for each level."""
    largest_improvement: Floats
    """One number, the largest so far. An improvement far below it is taken for rounding."""


@routine
def rank_splits(
    tree: Tree, node: int, start: int, sample: Sample, settings: Settings, work: Workspace
) -> None:
    record, draft = tree.nodes[node], tree.splits[DRAFT]
    for variable in range(len(sample.x)):
        x, n_levels = sample.x[variable], sample.level_counts[variable]
        count, weight, total = 0, 0.0, 0.0
        for row in work.order[variable, start : start + record["n"]]:
            if sample.weights[row] > 0 and not np.isnan(x[row]):
                work.rows[count] = row
                count += 1
                weight += sample.weights[row]
                total += sample.y[row] * sample.weights[row]
        rows, mean = work.rows[:count], total / weight
        if n_levels:
            gain = _group_levels(
                tree, x, n_levels, rows, mean, weight, sample, settings.minbucket, work
            )
        else:
            gain = _cut(tree, x, rows, mean, weight, sample, settings.minbucket)

        improvement = gain / record["dev"]
        if improvement > work.largest_improvement[0]:
            work.largest_improvement[0] = improvement
        if improvement > work.largest_improvement[0] * NEGLIGIBLE:
            draft["variable"], draft["count"], draft["adj"] = variable, count, 0.0
            draft["improve"] = improvement / sample.costs[variable]
            record["n_ranked"] = rank_draft(
                tree, record["first_split"], record["n_ranked"], settings.maxcompete + 1
            )


@inline
def _gain(excess: float, weight: float, other_weight: float) -> float:
    """The fall in deviance when one side's weighted residuals add up to `excess`."""
    return excess * excess / weight + excess * excess / other_weight


@inline
def _cut(
    tree: Tree, x: Floats, rows: Words, mean: float, weight: float, sample: Sample, minbucket: int
) -> float:
    """Draft the first best cut between `rows`, with the lower mean on the left."""
    best, draft = 0.0, tree.splits[DRAFT]
    excess, below, above = 0.0, 0.0, weight
    for position in range(len(rows) - minbucket):
        row, following = rows[position], rows[position + 1]
        excess += (sample.y[row] - mean) * sample.weights[row]
        below, above = below + sample.weights[row], above - sample.weights[row]
        if position + 1 >= minbucket and x[row] != x[following]:
            gain = _gain(excess, below, above)
            if gain > best:
                best = gain
                draft["point"] = (x[row] + x[following]) / 2
                draft["ncat"] = LEFT if excess < 0 else RIGHT
    return best


@routine
def _group_levels(
    tree: Tree,
    x: Floats,
    n_levels: int,
    rows: Words,
    mean: float,
    weight: float,
    sample: Sample,
    minbucket: int,
    work: Workspace,
) -> float:
    """Draft the first best cut between a factor's levels, in the order of their means."""
    counts, excesses, weights = work.level_rows[0], work.level_sums[0], work.level_sums[1]
    clear_tallies(work, n_levels)
    for row in rows:
        level = int(x[row]) - 1
        counts[level] += 1
        weights[level] += sample.weights[row]
        excesses[level] += (sample.y[row] - mean) * sample.weights[row]
    levels = work.level_rows[1]
    levels = levels[: _list_by_mean(counts[:n_levels], excesses, weights, levels)]

    best, last_low, low_side = 0.0, 0, LEFT
    count, excess, below, above = 0, 0.0, 0.0, weight
    for place, level in enumerate(levels):
        count, excess = count + counts[level], excess + excesses[level]
        below, above = below + weights[level], above - weights[level]
        if minbucket <= count <= len(rows) - minbucket:
            gain = _gain(excess, below, above)
            if gain > best:
                best, last_low = gain, place
                low_side = RIGHT if excess / below > -excess / above else LEFT

    tree.splits[DRAFT]["ncat"], tree.splits[DRAFT]["point"] = n_levels, np.nan
    tree.sides[DRAFT] = UNDECIDED
    for place, level in enumerate(levels):
        tree.sides[DRAFT, level] = low_side if place <= last_low else -low_side
    return best


@inline
def _list_by_mean(counts: Ints, excesses: Floats, weights: Floats, levels: Ints) -> int:
    """List the levels that have rows, in a stable order of their means. Returns their number."""
    found = 0
    for level in range(len(counts)):
        if counts[level]:
            gap, mean = found, excesses[level] / weights[level]
            while gap and excesses[levels[gap - 1]] / weights[levels[gap - 1]] > mean:
                levels[gap] = levels[gap - 1]
                gap -= 1
            levels[gap] = level
            found += 1
    return found


@inline
def clear_tallies(work: Workspace, n_levels: int) -> None:
    for level in range(n_levels):
        for tally in range(2):
            work.level_rows[tally, level], work.level_sums[tally, level] = 0, 0.0


@routine
def rank_draft(tree: Tree, first: int, size: int, limit: int) -> int:
    """Put the draft among `size` splits from `first`, behind its equals. Returns the new size."""
    place = 0
    while place < size and tree.splits[first + place]["improve"] >= tree.splits[DRAFT]["improve"]:
        place += 1
    if place == limit:
        return size
    # In R, a new leader of a full list of two pushes out both.
    size = 1 if size == limit == 2 and place == 0 else min(size + 1, limit)
    for split in range(first + size - 1, first + place, -1):
        _copy_split(tree, split - 1, split)
    _copy_split(tree, DRAFT, first + place)
    return size


@inline
def _copy_split(tree: Tree, source: int, target: int) -> None:
    tree.splits[target] = tree.splits[source]
    for level in range(tree.sides.shape[1]):
        tree.sides[target, level] = tree.sides[source, level]
