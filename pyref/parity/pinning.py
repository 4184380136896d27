"""Handing one engine's splits to another."""

import numpy as np

from pyref.core.arrays import Ints
from pyref.protocol import Results, Split, Step, Study, Train


def _positions(results: Results, step: str, quantity: str, part: str = "") -> Ints:
    return results.values(step, quantity, part).astype(np.int64)


def folds_in(results: Results, step: str) -> list[Ints]:
    """The training rows of each resample of a `Train` step."""
    ends = np.cumsum(_positions(results, step, "folds", "sizes"))[:-1]
    return np.split(_positions(results, step, "folds", "rows"), ends)


def with_splits_of(results: Results, study: Study) -> Study:
    """`study`, with the split and folds in `results` given outright in place of drawn.

    This separates a difference in the models from a difference in the splits. A given split spends
    no draws, so run the new study on both engines.
    """

    def pinned(step: Step) -> Step:
        if isinstance(step, Split):
            return step.model_copy(update={"rows": _positions(results, step.name, "rows").tolist()})
        if isinstance(step, Train) and step.control.has_folds:
            index = [rows.tolist() for rows in folds_in(results, step.name)]
            control = step.control.model_copy(update={"index": index})
            return step.model_copy(update={"control": control})
        return step

    return study.model_copy(update={"steps": [pinned(step) for step in study.steps]})
