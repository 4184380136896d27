"""Choosing a candidate's settings by cross-validation over boreholes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.metrics import mae
from pyref.geotech.site.candidates import Candidate, Settings
from pyref.geotech.site.surfaces import Blend, Surface

Rungs = tuple[int, ...]

_LEAST_GAIN = 0.001


class Tuned(NamedTuple):
    candidate: Candidate
    settings: Settings
    held_out: Floats
    """Each test's prediction from the other folds' boreholes."""
    error: float


def tune(candidate: Candidate, blows: Floats, cross_predict: Callable[[Settings], Floats]) -> Tuned:
    """Move one setting a rung at a time, for as long as that lowers the MAE by over 0.1%."""

    @cache
    def at(rungs: Rungs) -> Tuned:
        ladders = zip(candidate.ladders.items(), rungs, strict=True)
        settings = {name: float(ladder[rung]) for (name, ladder), rung in ladders}
        held_out = cross_predict(settings)
        return Tuned(candidate, settings, held_out, float(mae(held_out, blows)))

    heights = [len(ladder) for ladder in candidate.ladders.values()]
    best, has_moved = tuple(height // 2 for height in heights), True
    while has_moved:
        start = best
        for axis, height in enumerate(heights):
            for direction in (-1, 1):
                for rungs in _along(best, axis, direction, height):
                    if at(rungs).error >= (1 - _LEAST_GAIN) * at(best).error:
                        break
                    best = rungs
        has_moved = best != start
    return at(best)


def _along(rungs: Rungs, axis: int, direction: int, height: int) -> Iterator[Rungs]:
    for rung in range(rungs[axis] + direction, height if direction > 0 else -1, direction):
        yield (*rungs[:axis], rung, *rungs[axis + 1 :])


def blended(members: Sequence[Tuned], blows: Floats) -> Tuned:
    """One more candidate: the mean of tuned ones, whose errors partly cancel."""

    def learn(places: Floats, roots: Floats, _: Settings) -> Surface:
        return Blend([each.candidate.learn(places, roots, each.settings) for each in members])

    held_out = np.mean([np.sqrt(each.held_out) for each in members], axis=0) ** 2
    return Tuned(Candidate("Blend", learn, {}), {}, held_out, float(mae(held_out, blows)))
