"""A MATLAB `network` object in a .mat file, as a fitted FitNet."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_choice, require_count
from pyref.core.network_fields import TRAIN_PARAMETERS
from pyref.models.network import FitNet, Layer
from pyref.models.network.processing import Processing
from pyref.store.mat_files import read_variables as read_variables
from pyref.store.networks import Side, as_estimator, mapped, weights_of, without_constants

NETWORK_FIELDS = ("IW", "LW", "layers")
_MOST_ROWS = 1_000_000


def read_network(path: Path, variable: str | None) -> FitNet:
    return network_among(read_variables(path), variable)


def network_among(variables: dict[str, Any], variable: str | None) -> FitNet:
    networks = dict(found for pair in variables.items() for found in _networks_in(*pair))
    if variable is None and len(networks) != 1:
        found = f"the networks {', '.join(list(networks)[:40])}; choose one with variable="
        raise InputError(f"It holds {found if networks else 'no network object'}.")
    name = variable or next(iter(networks))
    require_choice("network", name, networks)
    try:
        with np.errstate(all="ignore"):
            return _as_estimator(networks[name])
    except InputError:
        raise
    except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"The network {name!r} is incomplete ({error}).") from error


def _networks_in(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Each under the name that reaches it in MATLAB, such as `runs(2).net` or `nets{3}`."""
    if not (isinstance(value, np.ndarray) and value.dtype == object):
        return
    for number, entry in enumerate(value.ravel(order="F"), start=1):
        place = f"{name}({number})" if value.size > 1 else name
        if all(hasattr(entry, field) for field in NETWORK_FIELDS):
            yield place, entry
        elif isinstance(entry, np.ndarray):
            yield from _networks_in(f"{name}{{{number}}}", entry)
        else:
            for field, inner in getattr(entry, "__dict__", {}).items():
                yield from _networks_in(f"{place}.{field}", inner)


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
    return _matrix(array).ravel()


def _matrix(array: np.ndarray) -> Floats:
    return array.astype(float, casting="safe")


def _as_estimator(net: Any) -> FitNet:
    layers = _cells(net.layers)
    _require_plain_chain(net, layers)
    inputs, outputs = _side(_cells(net.inputs)[0]), _side(net.outputs.ravel()[-1].item())
    transfers, start = [layer.transferFcn.item() for layer in layers], None
    if hasattr(net, "revert") and net.revert.size:
        sizes = len(inputs.processing.kept), len(outputs.processing.kept)
        # It is stale if the network was changed after its weights were drawn.
        with suppress(InputError, AttributeError, IndexError):
            _, start = weights_of(_layers(net.revert.item(), transfers), *sizes)
    train_fcn = net.trainFcn.item() if net.trainFcn.size else ""
    trained = _layers(net, transfers)
    return as_estimator(
        trained, inputs, outputs, start, train_fcn=train_fcn, **training_parameters(net)
    )


def _require_plain_chain(net: Any, layers: list[Any]) -> None:
    n = len(layers)
    is_chain = (
        net.layerConnect.shape == (n, n)
        and np.array_equal(net.inputConnect, np.eye(n, 1))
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


def _layers(holder: Any, transfers: list[str]) -> list[Layer]:
    parts = zip(_along_chain(holder.IW, holder.LW), holder.b[:, 0], transfers, strict=True)
    return [Layer(_matrix(weights), _numbers(biases), name) for weights, biases, name in parts]


def _side(side: Any) -> Side:
    """The chain of steps, from the settings that MATLAB fitted. The oldest networks have none."""
    size = require_count("The network's size", side.size.item(), 0, _MOST_ROWS)
    processing = Processing.identity(size)
    has_steps = hasattr(side, "processFcns") and size
    names = _cells(side.processFcns) if has_steps else []
    for name, saved in zip(names, _cells(side.processSettings) if names else [], strict=True):
        processing = _after_step(processing, name, saved)
    ranges = _matrix(side.range) if hasattr(side, "range") else None
    # fixunknowns is accepted only where it did nothing.
    return Side(processing, [name for name in names if name != "fixunknowns"], ranges)


def _after_step(before: Processing, name: str, saved: Any) -> Processing:
    def setting(*fields: str) -> Floats:
        """The first that is there, as their names changed between releases."""
        field = next((field for field in fields if hasattr(saved, field)), fields[0])
        return _numbers(getattr(saved, field))

    if hasattr(saved, "no_change") and setting("no_change").tolist() == [1]:
        return before
    if name == "fixunknowns" and hasattr(saved, "unknown") and not saved.unknown.size:
        return before
    require_choice("process function", name, ["removeconstantrows", "mapminmax", "mapstd"])
    if name == "removeconstantrows":
        values = setting("constants", "value")
        return without_constants(before, setting("keep"), setting("remove"), values)
    # Older releases keep the figures that the gain is made from, and not the gain.
    if hasattr(saved, "gain"):
        gain = setting("gain")
    elif name == "mapminmax":
        gain = (setting("ymax") - setting("ymin")) / (setting("xmax") - setting("xmin"))
    else:
        gain = setting("ystd") / setting("xstd")
    offset, shift = ("xmin", "ymin") if name == "mapminmax" else ("xmean", "ymean")
    return mapped(before, setting("xoffset", offset), gain, setting(shift))


def training_parameters(net: Any) -> dict[str, Any]:
    saved = net.trainParam.item() if net.trainParam.size else None
    parameters: dict[str, Any] = {
        name: float(getattr(saved, name).item())
        for name in TRAIN_PARAMETERS
        if hasattr(saved, name)
    }
    if not (hasattr(net, "divideFcn") and net.divideFcn.size):
        return parameters | {"divide_fcn": "dividetrain"}
    parameters["divide_fcn"] = net.divideFcn.item()
    division, sets = (
        net.divideParam.item() if net.divideParam.size else None,
        ("train", "val", "test"),
    )
    if hasattr(division, "trainRatio"):
        parameters["divide_ratios"] = [float(getattr(division, f"{s}Ratio").item()) for s in sets]
    if parameters["divide_fcn"] == "divideind":
        indices = (_numbers(getattr(division, f"{s}Ind")) for s in sets)
        parameters["divide_indices"] = [rows.astype(int) - 1 for rows in indices]
    return parameters
