"""Saying where two records differ, in the user's terms. Positions are counted from 0."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyref.core.arrays import Ints
from pyref.protocol import Digest, Key, Results

_MOST_LISTED = 12


def held(results: Results, key: Key) -> NDArray[Any]:
    """A record's values, or none if it is absent or only a digest."""
    values = results.records.get(key)
    return values if isinstance(values, np.ndarray) else np.empty(0)


def spelled(value: Any) -> str:
    """Every digit, but a whole number with no point."""
    plain = value.item() if isinstance(value, np.generic) else value
    return repr(plain).removesuffix(".0")


def describe_sizes(ours: NDArray[Any] | Digest, theirs: NDArray[Any] | Digest) -> str:
    counts = f"{ours.size} values against {theirs.size}"
    if isinstance(ours, Digest) or isinstance(theirs, Digest):
        return counts
    if max(ours.size, theirs.size) > _MOST_LISTED:
        return counts
    return " against ".join(f"[{', '.join(map(spelled, side))}]" for side in (ours, theirs))


def describe_difference(key: Key, candidate: Results, reference: Results, wrong: Ints) -> str:
    """The first of the `wrong` positions with both its values, and how many there are."""
    ours, theirs, first = held(candidate, key), held(reference, key), int(wrong[0])
    values = f"{spelled(ours[first])} against {spelled(theirs[first])}"
    if ours.size == 1:
        return values
    place = _place(key, first, reference) or _place(key, first, candidate) or f"position {first}"
    return f"{place} is {values} ({len(wrong):,} of {ours.size:,} values differ)"


def _place(key: Key, position: int, results: Results) -> str:
    size = results.records[key].size
    axes = results.axes.get(key, {})
    if axes and math.prod(shape := [len(labels) for labels in axes.values()]) == size:
        along = zip(axes.items(), np.unravel_index(position, shape), strict=True)
        return ", ".join(f"{axis} {spelled(labels[int(at)])}" for (axis, labels), at in along)

    def beside(quantity: str, part: str) -> NDArray[Any]:
        return held(results, Key(key.step, quantity, part))

    folds, terms = beside("folds", "names"), beside("terms", "names")
    match key.quantity, key.part:
        case "rows", "":
            return f"entry {position} of the training rows"
        case "folds", "rows" if len(folds) == len(beside("folds", "sizes")) > 0:
            starts = np.append(0, np.cumsum(beside("folds", "sizes"))).astype(int)
            fold = min(int(np.searchsorted(starts, position, side="right")), len(folds)) - 1
            return f"entry {position - starts[fold]} of {folds[fold]}"
        case ("folds", "sizes") | ("resample", _) if len(folds) == size:
            return f"the {'size' if key.part == 'sizes' else 'score'} of {folds[position]}"
        case "results", _:
            tuning = [
                f"{name} = {spelled(values[position])}"
                for name, values in grid_of(results, key.step).items()
                if values.size == size
            ]
            return f"the score at {', '.join(tuning)}" if tuning else ""
        case "grid", part if part != "columns":
            return f"candidate {position}"
        case "coefficients" | "statistics" | "shares", part if len(terms) == size and part != "F":
            return f"the term {terms[position]}"
        case "prediction", _:
            return f"the prediction for test row {position}"
        case "stream", _:
            return f"entry {position} of .Random.seed"
    return ""


def grid_of(results: Results, step: str) -> dict[str, NDArray[Any]]:
    """Each tuning parameter's value for each candidate."""
    return {
        key.part: held(results, key)
        for key in results.records
        if key[:2] == (step, "grid") and key.part != "columns"
    }
