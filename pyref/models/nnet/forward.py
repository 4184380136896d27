"""A network's outputs, with each sample in a lane of its own, so that every sum keeps R's order.

Weights are in nnet's order. Each hidden unit has a bias and then its inputs. The output comes
last, with a bias, the hidden units, and then any skip-layer connections.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import inline, kernel, routine
from pyref.core.lanes import WIDTH, aligned_table, load, spread, store
from pyref.models.nnet.logistic import BLOCK, apply_logistic


class Shape(NamedTuple):
    n_inputs: int
    size: int
    skip: bool
    linout: bool

    @property
    def n_weights(self) -> int:
        return self.size * (self.n_inputs + 2) + 1 + self.skip * self.n_inputs


class Activity(NamedTuple):
    """What the units gave for some blocks of samples, and room to work out one more."""

    hidden: Floats
    output: Floats
    sums: Floats
    doubts: Ints

    @classmethod
    def blank(cls, n_blocks: int, size: int) -> "Activity":
        sums, doubts = aligned_table(size + 1, BLOCK), np.empty(size + 1, np.int64)
        return cls(_blank_blocks(n_blocks, size), _blank_blocks(n_blocks, 1), sums, doubts)


def _blank_blocks(n_blocks: int, n_columns: int) -> Floats:
    return aligned_table(n_blocks * n_columns, BLOCK).reshape(n_blocks, n_columns, BLOCK)


def in_blocks(values: Floats) -> Floats:
    """A table by block, column and sample within the block. Zeros fill the last block."""
    whole, left = divmod(len(values), BLOCK)
    blocks = _blank_blocks(whole + (left > 0), values.shape[1])
    by_sample = blocks.transpose(0, 2, 1)
    by_sample[:whole] = values[: whole * BLOCK].reshape(whole, BLOCK, values.shape[1])
    by_sample[whole:, :left] = values[whole * BLOCK :]
    return blocks


@kernel
def outputs(shape: Shape, weights: Floats, inputs: Floats, activity: Activity) -> Floats:
    """The output for each sample. `activity` needs only one block."""
    found = np.empty(len(inputs) * BLOCK)
    for block in range(len(inputs)):
        propagate(shape, weights, inputs[block], activity, 0)
        for place in range(BLOCK):
            found[block * BLOCK + place] = activity.output[0, 0, place]
    return found


@routine
def propagate(
    shape: Shape, weights: Floats, inputs: Floats, activity: Activity, block: int
) -> None:
    """Take one block of inputs through the network, into that block of `activity`."""
    hidden, output, sums = activity.hidden[block], activity.output[block], activity.sums
    bias = 0
    for unit in range(shape.size):
        _fill(sums, unit, weights[bias])
        _add_weighted(sums, unit, inputs, weights[bias + 1 :])
        bias += shape.n_inputs + 1
    apply_logistic(sums, hidden, activity.doubts)

    total = output if shape.linout else sums
    _fill(total, 0, weights[bias])
    _add_weighted(total, 0, hidden, weights[bias + 1 :])
    if shape.skip:
        _add_weighted(total, 0, inputs, weights[bias + 1 + shape.size :])
    if not shape.linout:
        apply_logistic(total, output, activity.doubts)


@inline
def _fill(sums: Floats, unit: int, value: float) -> None:
    for first in range(0, BLOCK, WIDTH):
        store(sums, unit, first, spread(value))


@inline
def _add_weighted(sums: Floats, unit: int, sources: Floats, weights: Floats) -> None:
    a, b = load(sums, unit, 0), load(sums, unit, WIDTH)
    c, d = load(sums, unit, 2 * WIDTH), load(sums, unit, 3 * WIDTH)
    for source in range(len(sources)):
        weight = weights[source]
        a = a + load(sources, source, 0) * weight
        b = b + load(sources, source, WIDTH) * weight
        c = c + load(sources, source, 2 * WIDTH) * weight
        d = d + load(sources, source, 3 * WIDTH) * weight
    store(sums, unit, 0, a)
    store(sums, unit, WIDTH, b)
    store(sums, unit, 2 * WIDTH, c)
    store(sums, unit, 3 * WIDTH, d)
