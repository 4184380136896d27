"""A MATLAB `network` object in a .mat file, as a fitted FitNet."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_choice
from pyref.models.network import FitNet, Network
from pyref.models.network.architecture import Architecture
from pyref.models.network.processing import Processing

NETWORK_FIELDS = ("IW", "LW", "layers")
TRAIN_PARAMETERS = (
    "epochs",
    "goal",
    "time",
    "min_grad",
    "max_fail",
    "mu",
    "mu_dec",
    "mu_inc",
    "mu_max",
)
_DAMAGE = (MatReadError, OSError, EOFError, TypeError, ValueError, IndexError, zlib.error)


def read_network(path: Path, variable: str | None) -> FitNet:
    return network_among(read_variables(path), variable)


def read_variables(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        try:
            return loadmat(file, struct_as_record=False)
        except NotImplementedError:
            raise InputError(
                "It has the format -v7.3. In MATLAB, save it again with -v7."
            ) from None
        except _DAMAGE as error:
            raise InputError(f"It is not a whole MAT-file ({error}).") from error


def network_among(variables: dict[str, Any], variable: str | None) -> FitNet:
    networks = with_fields(variables, *NETWORK_FIELDS)
    if variable is None and len(networks) != 1:
        found = f"the networks {', '.join(networks)}; choose one with variable="
        raise InputError(f"It holds {found if networks else 'no network object'}.")
    name = variable or next(iter(networks))
    require_choice("network", name, networks)
    try:
        return _as_estimator(networks[name])
    except InputError:
        raise
    except (AttributeError, IndexError, ValueError) as error:
        raise InputError(f"The network {name!r} is incomplete ({error}).") from error


def with_fields(variables: dict[str, Any], *fields: str) -> dict[str, Any]:
    """The variables that are one structure or object with all those fields."""
    return {
        name: value.item()
        for name, value in variables.items()
        if isinstance(value, np.ndarray) and value.dtype == object and value.size == 1
        if all(hasattr(value.item(), field) for field in fields)
    }


def _cells(cell: np.ndarray) -> list[Any]:
    """The content of a cell array of structures or texts."""
    return [entry.item() for entry in cell.ravel()]


def _numbers(array: np.ndarray) -> Floats:
    # MATLAB stores whole numbers in small integer types, whose arithmetic would wrap around.
    return array.astype(float).ravel()


def _as_estimator(net: Any) -> FitNet:
    layers = _cells(net.layers)
    _require_plain_chain(net, layers)
    input_side, output_side = _cells(net.inputs)[0], net.outputs.ravel()[-1].item()
    inputs, outputs = _processing(input_side), _processing(output_side)

    sizes = [len(inputs.kept), *(int(layer.size.item()) for layer in layers)]
    if 0 in sizes:
        raise InputError("The network was saved before it was configured or trained.")
    transfers = [layer.transferFcn.item() for layer in layers]
    shape = Architecture.of(sizes, transfers)
    weights = _weight_vector(net, shape)
    if weights is None or sizes[-1] != len(outputs.kept) or not np.isfinite(weights).all():
        raise InputError("The network's weights are not finite, or do not fit its layers.")

    estimator = FitNet(
        sizes[1:-1],
        transfer_fcn=transfers[:-1],
        output_fcn=transfers[-1],
        input_process=_step_names(input_side),
        output_process=_step_names(output_side),
        train_fcn=net.trainFcn.item() if net.trainFcn.size else "",
        skip_missing=True,
        **training_parameters(net),
    )
    return estimator.with_network(Network(shape, weights, inputs, outputs), _start(net, shape))


def _require_plain_chain(net: Any, layers: list[Any]) -> None:
    n = len(layers)
    is_chain = (
        np.array_equal(net.inputConnect, np.eye(n, 1))
        and np.array_equal(net.layerConnect, np.eye(n, k=-1))
        and np.array_equal(net.outputConnect, np.eye(1, n, n - 1))
    )
    if not is_chain:
        raise InputError("Only a network whose layers form one feed-forward chain is supported.")
    for link in _cells(_along_chain(net.inputWeights, net.layerWeights)):
        require_choice("weight function", link.weightFcn.item(), ["dotprod"])
        if _numbers(link.delays).tolist() != [0]:
            raise InputError("A network with time delays is not supported.")
    for layer in layers:
        require_choice("net input function", layer.netInputFcn.item(), ["netsum"])


def _along_chain(from_input: np.ndarray, between_layers: np.ndarray) -> np.ndarray:
    """For each layer, the entry for its link to what comes before it."""
    return np.concatenate([from_input[:1, 0], np.diagonal(between_layers, -1)])


def _weight_vector(holder: Any, shape: Architecture) -> Floats | None:
    weights = np.zeros(shape.n_weights)
    for index, saved in enumerate(_along_chain(holder.IW, holder.LW)):
        matrix, biases = shape.layer(weights, index)
        if saved.shape != matrix.shape:
            return None
        matrix[:] = saved
        if holder.b[index, 0].size:  # a layer may have no biases
            biases[:] = _numbers(holder.b[index, 0])
    return weights


def _start(net: Any, shape: Architecture) -> Floats | None:
    start = net.revert.item() if net.revert.size else None
    return _weight_vector(start, shape) if start and start.IW.size else None


def _step_names(side: Any) -> list[str]:
    # fixunknowns is accepted only where it did nothing.
    return [name for name in _cells(side.processFcns) if name != "fixunknowns"]


def _processing(side: Any) -> Processing:
    """The chain of steps, from the settings that MATLAB fitted."""
    processing = Processing.identity(int(side.size.item()))
    for name, saved in zip(_cells(side.processFcns), _cells(side.processSettings), strict=True):
        if _numbers(saved.no_change).all():
            continue
        require_choice("process function", name, ["removeconstantrows", "mapminmax", "mapstd"])
        if name == "removeconstantrows":
            constants = np.zeros(len(processing.kept))
            constants[_numbers(saved.remove).astype(int) - 1] = _numbers(saved.value)
            processing = processing.then_keep(_numbers(saved.keep).astype(int) - 1, constants)
        else:
            shift = _numbers(saved.ymin if name == "mapminmax" else saved.ymean)
            processing = processing.then_map(_numbers(saved.xoffset), _numbers(saved.gain), shift)
    return processing


def training_parameters(net: Any) -> dict[str, Any]:
    saved = net.trainParam.item()
    parameters: dict[str, Any] = {
        name: float(getattr(saved, name).item())
        for name in TRAIN_PARAMETERS
        if hasattr(saved, name)
    }
    parameters["divide_fcn"] = net.divideFcn.item() if net.divideFcn.size else "dividetrain"
    division, sets = net.divideParam.item(), ("train", "val", "test")
    if hasattr(division, "trainRatio"):
        parameters["divide_ratios"] = [float(getattr(division, f"{s}Ratio").item()) for s in sets]
    if parameters["divide_fcn"] == "divideind":
        indices = (_numbers(getattr(division, f"{s}Ind")) for s in sets)
        parameters["divide_indices"] = [rows.astype(int) - 1 for rows in indices]
    return parameters
