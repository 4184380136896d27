"""The splits on other variables that best copy a node's split, for rows that lack its value."""

import numpy as np

from pyref.core.arrays import Floats, Words
from pyref.core.kernels import inline, routine
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.search import DRAFT, NEGLIGIBLE, Workspace, clear_tallies, rank_draft
from pyref.models.rpart.tree import LEFT, RIGHT, UNDECIDED, Tree


@routine
def rank_surrogates(
    tree: Tree, node: int, start: int, sample: Sample, settings: Settings, work: Workspace
) -> None:
    """Keep those that agree with `work.side` better than sending every row one way does."""
    record, draft = tree.nodes[node], tree.splits[DRAFT]
    stop, primary = start + record["n"], tree.splits[record["first_split"]]["variable"]
    _, all_left, all_right = _weigh_sides(
        sample.x[primary], work.order[primary, start:stop], sample.weights, work.side
    )
    record["heavier_side"] = np.sign(all_right - all_left)

    for variable in range(len(sample.x)):
        if variable == primary:
            continue
        x, rows = sample.x[variable], work.order[variable, start:stop]
        n_levels = sample.level_counts[variable]
        if n_levels:
            agreeing, left, right = _match_levels(tree, x, n_levels, rows, sample.weights, work)
        else:
            agreeing, left, right = _match_cut(tree, x, rows, sample.weights, work.side)
        if settings.surrogatestyle == 0:  # a row that lacks this variable counts against it
            left, right = all_left, all_right
        agreement, majority = agreeing / (left + right), max(left, right) / (left + right)
        adjusted = (agreement - majority) / (1 - majority)
        if adjusted > NEGLIGIBLE:
            draft["variable"], draft["count"] = variable, 0
            draft["improve"], draft["adj"] = agreement, adjusted
            first = record["first_split"] + record["n_ranked"]
            record["n_surrogates"] = rank_draft(
                tree, first, record["n_surrogates"], settings.maxsurrogate
            )


@inline
def _weigh_sides(
    x: Floats, rows: Words, weights: Floats, side: np.ndarray
) -> tuple[int, float, float]:
    """Of the rows that have `x` and a side: how many have weight, and each side's weight."""
    count, left, right = 0, 0.0, 0.0
    for row in rows:
        if not np.isnan(x[row]):
            count += (side[row] != UNDECIDED) & (weights[row] > 0)
            left += weights[row] * (side[row] == LEFT)
            right += weights[row] * (side[row] == RIGHT)
    return count, left, right


@inline
def _match_cut(
    tree: Tree, x: Floats, rows: Words, weights: Floats, side: np.ndarray
) -> tuple[float, float, float]:
    """Draft the first best cut with two rows each way.

    Returns the weight that agrees, or 0 with no such cut, and the weights going left and right.
    """
    count, left, right = _weigh_sides(x, rows[::-1], weights, side)  # R adds these downwards
    best, draft = max(left, right), tree.splits[DRAFT]
    left_below, right_below, left_above, right_above = 0.0, 0.0, left, right
    n_below, previous = 0, np.nan
    for row in rows:
        if np.isnan(x[row]):
            continue
        alike, crossed = left_below + right_above, left_above + right_below
        if max(alike, crossed) > best and x[row] != previous and 2 <= n_below <= count - 2:
            best, draft["ncat"] = (crossed, RIGHT) if crossed > best else (alike, LEFT)
            draft["point"] = (x[row] + previous) / 2
        to_left, to_right = weights[row] * (side[row] == LEFT), weights[row] * (side[row] == RIGHT)
        left_below, left_above = left_below + to_left, left_above - to_left
        right_below, right_above = right_below + to_right, right_above - to_right
        n_below += to_left + to_right > 0
        previous = x[row]
    return best if best > max(left, right) else 0.0, left, right


@routine
def _match_levels(
    tree: Tree, x: Floats, n_levels: int, rows: Words, weights: Floats, work: Workspace
) -> tuple[float, float, float]:
    """Draft each level to go where most of its weight goes. Returns what `_match_cut` does."""
    counts, sums = work.level_rows, work.level_sums
    clear_tallies(work, n_levels)
    for row in rows:
        if work.side[row] != UNDECIDED and not np.isnan(x[row]):
            tally, level = int(work.side[row] == RIGHT), int(x[row]) - 1
            counts[tally, level] += weights[row] > 0
            sums[tally, level] += weights[row]
    left, right = 0.0, 0.0
    for level in range(n_levels):
        left, right = left + sums[0, level], right + sums[1, level]

    tree.splits[DRAFT]["ncat"], tree.splits[DRAFT]["point"] = n_levels, np.nan
    tree.sides[DRAFT] = UNDECIDED
    agreeing, n_agreeing, n_differing = 0.0, 0, 0
    for level in range(n_levels):
        if counts[0, level] or counts[1, level]:
            is_even = sums[0, level] == sums[1, level]
            tally = int(left <= right if is_even else sums[0, level] < sums[1, level])
            tree.sides[DRAFT, level] = RIGHT if tally else LEFT
            agreeing += sums[tally, level]
            n_agreeing += counts[tally, level]
            n_differing += counts[1 - tally, level]
    # R asks for two rows that differ too, and so passes over a factor that is a perfect copy.
    return agreeing if min(n_agreeing, n_differing) >= 2 else 0.0, left, right
