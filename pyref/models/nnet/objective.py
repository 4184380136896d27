"""The penalised sum of squares and its gradient, rounded as nnet rounds them.

Every total runs over the samples in order, and no product is fused with an addition. So the
gradient's lanes are different weights, never different samples.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.kernels import inline, routine
from pyref.core.lanes import WIDTH, aligned_table, load, store
from pyref.models.nnet.forward import Activity, Shape, in_blocks, propagate
from pyref.models.nnet.logistic import BLOCK

_TOGETHER = 4  # totals that advance in one loop, to hide an addition's latency


class Inputs(NamedTuple):
    """The predictors twice: for the outputs, and by sample, after a 1, for the gradient."""

    blocks: Floats
    samples: Floats

    @classmethod
    def of(cls, values: Floats) -> "Inputs":
        samples = aligned_table(len(values), values.shape[1] + 1)
        samples[:, 0], samples[:, 1 : values.shape[1] + 1] = 1, values
        return cls(in_blocks(values), samples)


class Objective(NamedTuple):
    shape: Shape
    decay: float
    inputs: Inputs
    cases: Floats
    """Blocks of two columns: the target, and the case weight."""
    activity: Activity
    errors: Floats
    """For one block, the weighted error that reaches each hidden unit and then the output."""
    input_slopes: Floats
    """For the same units, the slopes of the bias and of the weights from the inputs."""
    hidden_slopes: Floats
    """The slopes of the weights from the hidden units to the output."""

    @classmethod
    def of(
        cls, shape: Shape, decay: float, inputs: Inputs, target: Floats, case_weights: Floats
    ) -> "Objective":
        n_units = shape.size + _TOGETHER  # the last group may run over
        return cls(
            shape,
            decay,
            inputs,
            in_blocks(np.array([target, case_weights]).T),
            Activity.blank(len(inputs.blocks), shape.size),
            aligned_table(n_units, BLOCK),
            aligned_table(n_units, shape.n_inputs + 1),
            np.zeros(n_units),
        )


@routine
def evaluate(objective: Objective, weights: Floats, ceiling: float) -> float:
    """The objective or, as soon as it is sure to be above `ceiling`, some value that is too."""
    penalty = 0.0
    for weight in weights:
        penalty += objective.decay * weight * weight
    inputs, activity, total = objective.inputs, objective.activity, 0.0
    for block in range(len(inputs.blocks)):
        if total + penalty > ceiling:
            break
        propagate(objective.shape, weights, inputs.blocks[block], activity, block)
        cases, output, squares = objective.cases[block], activity.output[block], activity.sums
        for first in range(0, BLOCK, WIDTH):
            miss = load(output, 0, first) - load(cases, 0, first)
            store(squares, 0, first, load(cases, 1, first) * (miss * miss))
        for place in range(min(BLOCK, len(inputs.samples) - block * BLOCK)):
            total += squares[0, place]
    return total + penalty


@routine
def differentiate(objective: Objective, weights: Floats, gradient: Floats) -> None:
    """The gradient at the weights that were last evaluated in full."""
    shape, errors = objective.shape, objective.errors
    for place in range(len(weights)):
        gradient[place] = 2 * objective.decay * weights[place]
    _exchange(objective, gradient)
    to_output = weights[shape.size * (shape.n_inputs + 1) + 1 :]
    for block in range(len(objective.cases)):
        samples = objective.inputs.samples[block * BLOCK : (block + 1) * BLOCK]
        hidden = objective.activity.hidden[block]
        _pass_back(objective, block, to_output)
        for unit in range(0, shape.size + 1, _TOGETHER):
            _add_input_slopes(objective.input_slopes, unit, errors, samples)
        for unit in range(0, shape.size, _TOGETHER):
            _add_hidden_slopes(
                objective.hidden_slopes, unit, errors[shape.size][: len(samples)], hidden
            )
    _exchange(objective, gradient)


@routine
def _exchange(objective: Objective, gradient: Floats) -> None:
    """Swap the slopes in nnet's order with those in the tables where they are totalled."""
    shape, from_hidden = objective.shape, objective.hidden_slopes
    span = shape.n_inputs + 1
    for unit in range(shape.size):
        _swap(gradient[unit * span :], objective.input_slopes[unit], span)
    output, from_inputs = gradient[shape.size * span :], objective.input_slopes[shape.size]
    _swap(output, from_inputs, 1)
    _swap(output[1:], from_hidden, shape.size)
    if shape.skip:
        _swap(output[1 + shape.size :], from_inputs[1:], shape.n_inputs)


@inline
def _swap(these: Floats, those: Floats, count: int) -> None:
    for place in range(count):
        these[place], those[place] = those[place], these[place]


@inline
def _pass_back(objective: Objective, block: int, to_output: Floats) -> None:
    cases, hidden = objective.cases[block], objective.activity.hidden[block]
    for first in range(0, BLOCK, WIDTH):
        output = load(objective.activity.output[block], 0, first)
        error, case_weight = 2.0 * (output - load(cases, 0, first)), load(cases, 1, first)
        if not objective.shape.linout:
            error = error * (output * (1.0 - output))
        store(objective.errors, len(hidden), first, case_weight * error)
        for unit in range(len(hidden)):
            active = load(hidden, unit, first)
            share = (error * to_output[unit]) * (active * (1.0 - active))
            store(objective.errors, unit, first, case_weight * share)


@inline
def _add_input_slopes(slopes: Floats, unit: int, errors: Floats, samples: Floats) -> None:
    for first in range(0, samples.shape[1], WIDTH):
        a, b = load(slopes, unit, first), load(slopes, unit + 1, first)
        c, d = load(slopes, unit + 2, first), load(slopes, unit + 3, first)
        own = errors[unit:]
        for sample in range(len(samples)):
            x = load(samples, sample, first)
            a, b = a + x * own[0, sample], b + x * own[1, sample]
            c, d = c + x * own[2, sample], d + x * own[3, sample]
        store(slopes, unit, first, a)
        store(slopes, unit + 1, first, b)
        store(slopes, unit + 2, first, c)
        store(slopes, unit + 3, first, d)


@inline
def _add_hidden_slopes(slopes: Floats, unit: int, errors: Floats, hidden: Floats) -> None:
    last = len(hidden) - 1
    first, second = hidden[unit], hidden[min(unit + 1, last)]
    third, fourth = hidden[min(unit + 2, last)], hidden[min(unit + 3, last)]
    a, b, c, d = slopes[unit], slopes[unit + 1], slopes[unit + 2], slopes[unit + 3]
    for sample in range(len(errors)):
        error = errors[sample]
        a, b = a + error * first[sample], b + error * second[sample]
        c, d = c + error * third[sample], d + error * fourth[sample]
    slopes[unit], slopes[unit + 1], slopes[unit + 2], slopes[unit + 3] = a, b, c, d
