"""A fitted FitNet from the parts of a network that MATLAB trained."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.errors import InputError
from pyref.core.inputs import Span
from pyref.models.network import FitNet, Layer, Network
from pyref.models.network.architecture import Architecture
from pyref.models.network.processing import Processing


class Side(NamedTuple):
    """The inputs or the outputs."""

    processing: Processing
    steps: list[str]
    ranges: Floats | None
    """For each column, its least and greatest value in training. NaN if unknown."""


def positions(numbers: Floats, count: int) -> Ints:
    """From MATLAB's indices, which start at 1."""
    if not np.isin(numbers, np.arange(1, count + 1)).all():
        raise InputError("The network's processing names a row that it does not have.")
    return numbers.astype(np.int64).ravel() - 1


def without_constants(
    before: Processing, keep: Floats, remove: Floats, values: Floats
) -> Processing:
    count = len(before.kept)
    constants = np.zeros(count)
    constants[positions(remove, count)] = values.ravel()
    return before.then_keep(positions(keep, count), constants)


def mapped(before: Processing, *figures: Floats) -> Processing:
    """`figures` are the offset, the gain and the shift: each one number, or one for each row."""
    count = len(before.kept)
    if any(figure.size not in (1, count) for figure in figures):
        raise InputError("The network's scaling does not fit its layers.")
    offset, gain, shift = (np.broadcast_to(figure.ravel(), count) for figure in figures)
    if not (np.isfinite([offset, gain, shift]).all() and gain.all()):
        raise InputError("The network's scaling is not finite, or has a gain of 0.")
    return before.then_map(offset, gain, shift)


def weights_of(
    layers: Sequence[Layer], n_inputs: int, n_outputs: int
) -> tuple[Architecture, Floats]:
    """A layer may have no biases."""
    sizes = [n_inputs, *(len(layer.weights) for layer in layers)]
    fit = sizes[-1] == n_outputs and all(
        layer.weights.shape == (size, before) and layer.biases.size in (0, size)
        for layer, before, size in zip(layers, sizes, sizes[1:], strict=False)
    )
    if not (fit and all(np.isfinite(part).all() for layer in layers for part in layer[:2])):
        raise InputError("The network's weights are not finite, or do not fit its layers.")
    shape = Architecture.of(sizes, [layer.transfer for layer in layers])
    weights = np.zeros(shape.n_weights)
    for index, layer in enumerate(layers):
        matrix, biases = shape.layer(weights, index)
        matrix[:], biases[:] = layer.weights, layer.biases.ravel() if layer.biases.size else 0
    return shape, weights


def as_estimator(
    layers: Sequence[Layer],
    inputs: Side,
    outputs: Side,
    start: Floats | None = None,
    **training: Any,
) -> FitNet:
    if not all(layer.weights.size for layer in layers):
        raise InputError("The network was saved before it was configured or trained.")
    shape, weights = weights_of(layers, len(inputs.processing.kept), len(outputs.processing.kept))
    net = FitNet(
        shape.sizes[1:-1].tolist(),
        transfer_fcn=[layer.transfer for layer in layers[:-1]],
        output_fcn=layers[-1].transfer,
        input_process=inputs.steps,
        output_process=outputs.steps,
        skip_missing=True,
        **training,
    ).with_network(Network(shape, weights, inputs.processing, outputs.processing), start)
    count = len(outputs.processing.constants)
    targets = [f"y{number}" for number in range(1, count + 1)] if count > 1 else ["y"]
    net.encoder_ = replace(
        net.encoder_,
        spans=_spans([column.name for column in net.columns_], inputs.ranges),
        target_spans=_spans(targets, outputs.ranges),
    )
    return net


def _spans(names: list[str], ranges: Floats | None) -> tuple[Span, ...]:
    if ranges is None or ranges.shape != (len(names), 2):
        return ()
    spans = map(Span, names, *ranges.T.tolist())
    return tuple(span for span in spans if -np.inf < span.low <= span.high < np.inf)
