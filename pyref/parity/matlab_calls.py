"""Replaying the calls of a MATLAB script in Python.

A prediction is replayed from the weights that it was made with, since a script may have loaded or
edited them. Networks keep MATLAB's samples in columns until they are handed to a model here.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pyref import matlab
from pyref.core.arrays import Floats
from pyref.core.errors import InputError
from pyref.core.network_fields import SETS, TRAIN_PARAMETERS
from pyref.models.network import FitNet, Network, initial
from pyref.models.network.architecture import Architecture
from pyref.models.network.division import Division, positions
from pyref.models.network.processing import Processing
from pyref.models.svr.estimator import similarity_of
from pyref.parity.matlab_steps import steps_of
from pyref.parity.replaying import Replayed
from pyref.protocol import Key, Results
from pyref.protocol.scripts import Call
from pyref.protocol.study import TIGHT_TOL
from pyref.random import MatlabRandom

Inputs = dict[str, Any]
Found = Iterator[tuple[Key, Any]]

_USUAL_RATIOS = (0.7, 0.15, 0.15)
_USUAL_PROCESS_PARAMETERS = {"max_range": 0, "ymin": -1, "ymax": 1, "ymean": 0, "ystd": 1}


def replay(call: Call, model: Any = None) -> Replayed:
    results = Results("Python", {}, "")
    for key, values in _REPLAYS[call.inputs["kind"]](call.inputs | {"function": call.function}):
        results.add(key, values)
    return Replayed(results)


def _train(call: Inputs) -> Found:
    x, t, rng = call["x"].T, call["t"].T, _stream(call)
    settings = {name: call["train_parameters"][name].item() for name in TRAIN_PARAMETERS}
    function, given = call["divide_fcn"] or "dividetrain", call["divide_parameters"]
    ending = {"dividetrain": None, "divideind": "Ind"}.get(function, "Ratio")
    ratios, indices = _division(function, [given[f"{name}{ending}"] for name in SETS if ending])
    net = _design(call).set_params(
        **settings | {"time": np.inf},
        divide_fcn=function,
        divide_ratios=ratios,
        divide_indices=indices,
        warm_start=True,
        random_state=rng,
    )
    if call["weights"].size:
        net.with_network(_network(call), None)
    else:
        _require_usual_processing(call)
    record = net.fit(x, t).record_
    yield from _sets("train", (record.train_ind, record.val_ind, record.test_ind), rng)
    yield Key("train", "preprocessing"), net.network_.inputs.apply(x)
    yield Key("train", "start"), net.initial_weights_
    yield Key("train", "steps"), steps_of(record, matlab.perform(net, t, net.predict(x)))


def _configure(call: Inputs) -> Found:
    _require_usual_processing(call)
    x = call["x"].T
    processed = Processing.fitted(call["input_process"], x).apply(x)
    yield Key("init", "preprocessing"), processed
    ranges = np.column_stack([np.nanmin(processed, axis=0), np.nanmax(processed, axis=0)])
    yield from _init(call | {"processed_range": ranges})


def _init(call: Inputs) -> Found:
    ranges, rng = call["processed_range"], _stream(call)
    shape = _shape(call, len(ranges))
    draws = rng.rand(1, initial.draws_needed(shape))
    yield Key("init", "start"), initial.starting_weights(shape, ranges, draws)
    yield Key("init", "stream"), rng.state


def _divide(call: Inputs) -> Found:
    function, rng = call["function"], _stream(call)
    ratios, indices = _division(function, call["arguments"])
    division = Division.of(function, ratios, indices, int(call["count"].item()))
    (roles,) = division.roles(rng.rand(1, division.draws_needed))
    yield from _sets("divide", positions(roles), rng)


def _sim(call: Inputs) -> Found:
    yield from _predictions(call, _network(call).predict(call["x"].T).T)


def _perform(call: Inputs) -> Found:
    is_known = ~np.isnan(call["t"] - call["y"])
    error = matlab.perform(FitNet(), call["t"], call["y"]) if is_known.any() else np.nan
    yield Key("perform", "metric", "mse"), error
    yield Key("perform", "spread"), call["spreads"]


def _fitrsvm(call: Inputs) -> Found:
    options = call["options"]
    model = matlab.fitrsvm(
        call["x"],
        call["t"].ravel(),
        kernel_function=options["KernelFunction"],
        kernel_scale=_number(options["KernelScale"]),
        polynomial_order=_number(options["PolynomialOrder"]),
        box_constraint=_number(options["BoxConstraint"]),
        epsilon=_number(options["Epsilon"]),
        standardize=bool(options["Standardize"].item()),
        delta_gradient_tolerance=TIGHT_TOL * (np.std(call["t"]) or 1.0),
    )
    yield Key("fit", "statistics", "BoxConstraint and Epsilon"), [model.svr_.C, model.svr_.epsilon]
    yield from _optimum(call, model.predict(call["x"]))


def _svr(call: Inputs) -> Found:
    x, kernel, p1 = call["x"], call["kernel"], _number(call["p1"])
    box, epsilon = call["C"].item(), call["epsilon"].item()
    _, beta, bias = matlab.svr(x, call["t"].ravel(), kernel, box, e=epsilon, p1=p1)
    yield from _optimum(call, matlab.svroutput(x, x, kernel, beta, bias, p1=p1))


def _predict(call: Inputs) -> Found:
    kernel, x = call["kernel"], call["x"]
    if call["mu"].size:
        x = (x - call["mu"]) / call["sigma"]
    name = {"gaussian": "rbf", "polynomial": "poly"}.get(kernel["Function"], kernel["Function"])
    similarity = similarity_of(name, 1.0, int(kernel["Order"].item()), 1.0)
    centres, scale = call["centres"].reshape(-1, x.shape[1]), kernel["Scale"].item()

    def expand(rows: Floats) -> Floats:
        return similarity.expand(centres / scale, call["beta"].ravel(), rows / scale)

    yield from _predictions(call, [_where_complete(expand, x) + call["bias"].item()])


def _svroutput(call: Inputs) -> Found:
    def expand(rows: Floats) -> Floats:
        beta, bias, p1 = call["beta"].ravel(), call["bias"].item(), _number(call["p1"])
        return matlab.svroutput(call["centres"], rows, call["kernel"], beta, bias, p1=p1)

    yield from _predictions(call, [_where_complete(expand, call["x"])])


def _where_complete(predict: Callable[[Floats], Floats], x: Floats) -> Floats:
    outputs, is_complete = np.full(len(x), np.nan), ~np.isnan(x).any(axis=1)
    if is_complete.any():
        outputs[is_complete] = predict(x[is_complete])
    return outputs


def _optimum(call: Inputs, fitted: Floats) -> Found:
    yield Key("fit", "tolerance"), TIGHT_TOL
    yield Key("fit", "optimum", "prediction"), fitted
    yield Key("fit", "spread"), np.std(call["t"])


def _predictions(call: Inputs, outputs: Any) -> Found:
    for number, (values, spread) in enumerate(zip(outputs, call["spreads"], strict=True), start=1):
        yield Key(f"output {number}", "prediction"), values
        yield Key(f"output {number}", "spread"), spread


def _sets(step: str, sets: tuple[Any, ...], rng: MatlabRandom) -> Found:
    for name, rows in zip(SETS, sets, strict=True):
        yield Key(step, "rows", name), rows + 1
    yield Key(step, "stream"), rng.state


def _division(function: str, arguments: list[Any]) -> tuple[Any, Any]:
    """The ratios and the zero-based lists that a divide function's arguments stand for."""
    if function != "divideind":
        return [*(ratio.item() for ratio in arguments), *_USUAL_RATIOS[len(arguments) :]], None
    indices = [rows.ravel().astype(int) - 1 for rows in arguments]
    if any(len(set(rows)) < len(rows) for rows in indices):
        raise InputError("pyref's networks cannot list a sample twice in one set.")
    return _USUAL_RATIOS, indices


def _number(value: Any) -> float | None:
    return float(value.item()) if np.size(value) == 1 else None


def _stream(call: Inputs) -> MatlabRandom:
    rng = MatlabRandom(0)
    rng.state = call["stream"].ravel()
    return rng


def _design(call: Inputs) -> FitNet:
    return matlab.fitnet(call["sizes"].ravel()[:-1].tolist()).set_params(
        transfer_fcn=call["transfers"][:-1],
        output_fcn=call["transfers"][-1],
        input_process=call["input_process"],
        output_process=call["output_process"],
    )


def _require_usual_processing(call: Inputs) -> None:
    for parameters in (*call["input_parameters"], *call["output_parameters"]):
        for name, value in parameters.items():
            if (usual := _USUAL_PROCESS_PARAMETERS.get(name)) is not None and value != usual:
                raise InputError(f"pyref's networks have no processParams: {name} must be {usual}.")


def _shape(call: Inputs, n_inputs: int) -> Architecture:
    return Architecture.of([n_inputs, *call["sizes"].ravel()], call["transfers"])


def _network(call: Inputs) -> Network:
    inputs, outputs = _processing(call, "input"), _processing(call, "output")
    return Network(_shape(call, len(inputs.kept)), call["weights"].ravel(), inputs, outputs)


def _processing(call: Inputs, side: str) -> Processing:
    processing = Processing.identity(len(call[f"{side}_range"]))
    for name, saved in zip(call[f"{side}_process"], call[f"{side}_settings"], strict=True):
        if name == "removeconstantrows":
            constants = np.zeros(len(processing.kept))
            if saved["remove"].size:  # a network that MATLAB saved has the second name
                values = saved["constants" if "constants" in saved else "value"]
                constants[saved["remove"].ravel().astype(int) - 1] = values.ravel()
            processing = processing.then_keep(saved["keep"].ravel().astype(int) - 1, constants)
        else:
            shift = saved["ymin" if name == "mapminmax" else "ymean"].item()
            processing = processing.then_map(saved["xoffset"].ravel(), saved["gain"].ravel(), shift)
    return processing


_REPLAYS: dict[str, Callable[[Inputs], Found]] = {
    "train": _train,
    "configure": _configure,
    "init": _init,
    "divide": _divide,
    "sim": _sim,
    "perform": _perform,
    "fitrsvm": _fitrsvm,
    "svr": _svr,
    "predict": _predict,
    "svroutput": _svroutput,
}
