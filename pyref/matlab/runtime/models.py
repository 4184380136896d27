"""What a script reads from and sets on its models, for pyref's estimators."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError, require_choice
from pyref.core.network_fields import RECORD_NUMBERS, RECORD_SERIES, SETS
from pyref.matlab.runtime.indexing import positions, table2array
from pyref.matlab.runtime.scaling import minmax
from pyref.matlab.runtime.values import Array, Struct, as_list, flat, floats, scalar, whole
from pyref.models.network import FitNet, Network, TrainingRecord
from pyref.models.network.architecture import Architecture
from pyref.models.network.division import Division
from pyref.models.network.division import positions as sets_of
from pyref.models.network.initial import draws_needed, starting_weights
from pyref.models.network.posing import pose
from pyref.models.network.trainlm import Settings
from pyref.random import MatlabRandom


def configure(net: FitNet, X: Array, T: Array, *, rng: MatlabRandom) -> FitNet:
    """Fit the scaling and draw the weights, as `newff` does at once. Rows are samples."""
    undivided = copy(net).set_params(divide_fcn="dividetrain", divide_indices=None)
    problem = pose(undivided, floats(X), floats(T), None)
    draws = rng.rand(1, draws_needed(problem.shape))
    (weights,) = starting_weights(problem.shape, problem.input_range, draws)
    return copy(net).with_network(problem.network(weights), weights)


def limits(samples: Any) -> Array:
    """Two rows that span the columns given, which is all that `newff` needs of its data."""
    return minmax(samples).T


def unit_limits(sizes: Any) -> Array:
    """Targets that only give the size of the output layer."""
    return np.tile([[-1.0], [1.0]], whole(flat(sizes)[-1]))


def network(value: Any) -> FitNet:
    if not isinstance(value, FitNet):
        raise InputError(f"Expected a network, not a {type(value).__name__}.")
    return value


def _network(net: FitNet) -> Network:
    if not hasattr(net, "network_"):
        raise InputError("The network has no weights yet. Configure or train it first.")
    return net.network_


def getwb(net: FitNet) -> Array:
    return _network(net).weights[:, None].copy()


def setwb(net: FitNet, weights: Any) -> FitNet:
    changed = copy(net)
    new = flat(floats(weights)).reshape(_network(net).weights.shape)
    changed.network_ = replace(net.network_, weights=new)
    return changed


def _layer_part(net: FitNet, weights: Array, layer: int, is_bias: bool) -> Array:
    matrix, biases = _network(net).shape.layer(weights, layer - 1)
    return biases[:, None] if is_bias else matrix


def layer_weights(net: FitNet, layer: int, *, bias: bool = False) -> Array:
    """`net.IW{1}`, `net.LW{layer, layer - 1}` or `net.b{layer}`."""
    return _layer_part(net, getwb(net)[:, 0], layer, bias)


def set_layer_weights(net: FitNet, layer: int, value: Any, *, bias: bool = False) -> None:
    weights = getwb(net)[:, 0]
    part = _layer_part(net, weights, layer, bias)
    if part.shape != floats(value).shape:
        raise InputError(f"Layer {layer} needs size {part.shape}, not {floats(value).shape}.")
    part[:] = value
    net.network_ = replace(net.network_, weights=weights)


def set_transfer(net: FitNet, layer: Any, name: str) -> None:
    """`net.layers{layer}.transferFcn = name`."""
    hidden = np.broadcast_to(net.transfer_fcn, np.size(net.hidden_sizes)).tolist()
    names = [*hidden, net.output_fcn]
    names[positions(layer).item()] = name
    net.set_params(transfer_fcn=names[:-1], output_fcn=names[-1])
    if hasattr(net, "network_"):
        shape = Architecture.of(net.network_.shape.sizes.tolist(), names)
        net.network_ = replace(net.network_, shape=shape)


def set_processing(net: FitNet, side: str, names: Any) -> None:
    """`net.input.processFcns = names`, or the same for the output."""
    steps, parameter = tuple(as_list(names)), f"{side}_process"
    if hasattr(net, "network_") and steps != tuple(getattr(net, parameter)):
        raise InputError("Changing the processing of a configured network is not supported.")
    net.set_params(**{parameter: steps})


def set_training(net: FitNet, name: str) -> None:
    """`net.trainFcn = name`, which also resets `trainParam`."""
    defaults = FitNet().get_params()
    net.set_params(train_fcn=name, **{each: defaults[each] for each in (*Settings._fields, "time")})


def with_columns(outputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """pyref's vectors as MATLAB's columns."""
    return tuple(each[:, None] if np.ndim(each) == 1 else each for each in outputs)


def set_division(net: FitNet, name: Any) -> None:
    """`net.divideFcn = name`, which also resets `divideParam`."""
    function = name if isinstance(name, str) and name else "dividetrain"
    indices = ((), (), ()) if function == "divideind" else None
    ratios = FitNet().divide_ratios
    net.set_params(divide_fcn=function, divide_ratios=ratios, divide_indices=indices)


def set_ratio(net: FitNet, which: str, ratio: Any) -> None:
    """`net.divideParam.trainRatio = ratio`, and so on."""
    pairs = zip(SETS, net.divide_ratios, strict=True)
    net.divide_ratios = tuple(scalar(ratio) if name == which else old for name, old in pairs)


def set_indices(net: FitNet, which: str, indices: Any) -> None:
    """`net.divideParam.trainInd = indices`, and so on."""
    if net.divide_indices is None:
        raise InputError(f"{which}Ind needs net.divideFcn = 'divideind' first.")
    pairs = zip(SETS, net.divide_indices, strict=True)
    net.divide_indices = tuple(positions(indices) if name == which else old for name, old in pairs)


def divide(function: str, stream: MatlabRandom, count: Any, *ratios: Any) -> tuple[Array, ...]:
    """`dividerand(count, ...)` or `divideblock(count, ...)`."""
    shares = [scalar(ratio) for ratio in ratios] or FitNet().divide_ratios
    division = Division.of(function, shares, None, whole(count))
    (roles,) = division.roles(stream.rand(1, division.draws_needed))
    return tuple(rows[None] + 1.0 for rows in sets_of(roles))


def divideind(count: Any, *sets: Any) -> tuple[Array, ...]:
    if any(positions(each).max(initial=-1) >= whole(count) for each in sets):
        raise InputError(f"divideind was given an index past the {count} samples.")
    return tuple(map(floats, sets))


def masked(targets: Any, samples: Array) -> Array:
    """`targets .* tr.trainMask{1}`: NaN outside the zero-based samples."""
    mask = np.full(floats(targets).shape, np.nan)
    mask[:, samples] = 1
    return targets * mask


def field(owner: Any, name: str) -> Any:
    """`owner.name`, of a struct, a table or a training record."""
    if isinstance(owner, pd.DataFrame):
        require_choice("column", name, list(owner))
        return table2array(owner[[name]])
    if isinstance(owner, TrainingRecord):
        known = {f"{s}Ind": getattr(owner, f"{s}_ind")[None] + 1.0 for s in SETS}
        known |= {each: getattr(owner, each)[None].copy() for each in RECORD_SERIES}
        known |= {each: getattr(owner, each) for each in RECORD_NUMBERS}
        known["epoch"] = np.arange(owner.num_epochs + 1.0)[None]
    elif isinstance(owner, Struct):
        known = vars(owner)
    else:
        raise InputError(f"Reading the field {name} of a {type(owner).__name__} is not supported.")
    require_choice("or unsupported field", name, known)
    return known[name]
