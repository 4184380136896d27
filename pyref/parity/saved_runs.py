"""Verifying a training that MATLAB saved, from its initial weights and its record."""

from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_choice
from pyref.matlab import perform
from pyref.models.network import FitNet
from pyref.parity.comparison import STEPS_TOLERANCE, Comparison, compare
from pyref.parity.matlab_steps import steps_of
from pyref.parity.python_engine import PythonEngine
from pyref.parity.verification import Verification
from pyref.protocol import Key, Results
from pyref.protocol.scripts import Note, Place
from pyref.store.mat_network import (
    NETWORK_FIELDS,
    network_among,
    read_variables,
    training_parameters,
    with_fields,
)

_RECORD_FIELDS = ("trainInd", "valInd", "testInd", "perf", "vperf", "tperf", "trainMask")
_LIKENESS_OF_OUTPUTS = 1e-6
"""A variable holds outputs if half its values are this near, as a share of the targets' spread."""

Tables = dict[str, Floats]
"""Matrices with one sample in each row, by the expression that gives them in MATLAB."""


def verify_run(path: Path) -> Verification:
    """Replay the training in a .mat file, and check the outputs that were saved with it."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    verification = Verification(path.name, {"Python": PythonEngine().versions()})
    try:
        _Run(read_variables(path), Place(path.name, 0), verification).verify()
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return verification


class _Run:
    def __init__(self, variables: dict[str, Any], place: Place, verification: Verification) -> None:
        self._variables, self._place, self._verification = variables, place, verification
        self._name, saved = _only("network", with_fields(variables, *NETWORK_FIELDS))
        self._net = network_among(variables, self._name)
        self._ranges = {
            "inputs": saved.inputs.ravel()[0].item().range.astype(float),
            "targets": saved.outputs.ravel()[-1].item().range.astype(float),
        }

    def verify(self) -> None:
        outputs = self._check_outputs()
        if not outputs:
            self._note(f"No variable holds outputs of {self._name}, so none were checked.")
        try:
            outcome: Comparison | str = self._replay(outputs)
        except InputError as error:
            outcome = str(error)
        self._verification.add(self._place, "train", outcome)

    def _check_outputs(self) -> Tables:
        """Compare each variable that holds the network's outputs for another, and return them."""
        limits = self._ranges["targets"]
        spread = np.std(np.nan_to_num(limits, posinf=1, neginf=-1), axis=1)  # old nets have none
        found, candidates = {}, self._tables(len(limits))
        for source, x in self._tables(len(self._ranges["inputs"])).items():
            predicted = self._net.network_.predict(x)
            for name, y in candidates.items():
                if y.shape == predicted.shape and _are_alike(y, predicted, spread):
                    if self._spans("targets", y) and not np.allclose(y, predicted, 1e-12, 0):
                        continue  # the targets of a close fit
                    found[name] = y
                    comparison = compare(
                        _outputs("Python", predicted, spread), _outputs("MATLAB", y, spread)
                    )
                    call = f"{name} = sim({self._name}, {source})"
                    self._verification.add(self._place, call, comparison)
        return found

    def _replay(self, outputs: Tables) -> Comparison:
        name, tr = _only("training record (tr)", with_fields(self._variables, *_RECORD_FIELDS))
        try:
            _require_plain_trainlm(tr)
            count, parameters = tr.trainMask.ravel()[0].shape[1], training_parameters(tr)
            sets = [rows.ravel().astype(int) - 1 for rows in (tr.trainInd, tr.valInd, tr.testInd)]
            history = steps_of(tr, np.nan)[:-1]
            if "time" in str(tr.stop).lower():  # a clock cannot be replayed
                parameters["epochs"] = tr.perf.size - 1
        except InputError:
            raise
        except (AttributeError, IndexError, ValueError) as error:
            raise InputError(f"The record {name} is incomplete ({error}).") from error
        if (start := self._net.initial_weights_) is None:
            raise InputError(f"{self._name}.revert does not hold the initial weights.")
        x_name, x = self._data("inputs", count, {})
        t_name, t = self._data("targets", count, outputs)
        self._note(f"Replayed [{self._name}, {name}] = train({self._name}, {x_name}, {t_name}).")

        parameters |= {"divide_fcn": "divideind", "divide_indices": sets, "time": np.inf}
        net = copy(self._net).set_params(**parameters, warm_start=True, random_state=0)
        net.with_network(replace(self._net.network_, weights=start), start).fit(x, t)
        ours, theirs = Results("Python", {}, ""), Results("MATLAB", {}, "")
        ours.add(Key("train", "steps"), steps_of(net.record_, _error(net, x, t)))
        theirs.add(Key("train", "steps"), np.append(history, _error(self._net, x, t)))
        if not np.isclose(net.record_.perf[0], history[0], STEPS_TOLERANCE, 0):
            self._note(
                "The error differs before the first step. Either the data has changed, or "
                f"{self._name} was trained more than once and its revert is not this start."
            )
        return compare(ours, theirs)

    def _data(self, role: str, count: int, outputs: Tables) -> tuple[str, Floats]:
        """The one matrix of the right size. The range that the network recorded settles a tie."""
        width = len(self._ranges[role])
        tables = {
            name: table
            for name, table in self._tables(width).items()
            if len(table) == count and (name not in outputs or self._spans(role, table))
        }
        spanning = {name: table for name, table in tables.items() if self._spans(role, table)}
        # Errors and the like have the targets' size, but lie outside their range.
        overlapping = {name: table for name, table in tables.items() if self._nears(role, table)}
        return _only(f"{width}-by-{count} matrix of {role}", spanning or overlapping)

    def _spans(self, role: str, table: Floats) -> bool:
        return np.array_equal(_limits(table), self._ranges[role])

    def _nears(self, role: str, table: Floats) -> bool:
        """Whether some end of the recorded range is in the table, as after an edit to one value."""
        return bool((_limits(table) == self._ranges[role]).any())

    def _tables(self, width: int) -> Tables:
        """The matrices that have `width` rows, or would if transposed. A copy is listed once."""
        numbers = {
            name: value.astype(float)
            for name, value in self._variables.items()
            if isinstance(value, np.ndarray) and value.dtype.kind in "fiub" and value.ndim == 2
        }
        turned = {f"{name}'": value for name, value in numbers.items()}
        distinct: dict[bytes, tuple[str, Floats]] = {}
        for name, table in ({name: value.T for name, value in numbers.items()} | turned).items():
            if table.size and table.shape[1] == width and not np.isinf(table).any():
                distinct.setdefault(table.tobytes(), (name, table))
        return dict(distinct.values())

    def _note(self, text: str) -> None:
        self._verification.notes.append(Note(self._place, text))


def _only(kind: str, found: dict[str, Any]) -> tuple[str, Any]:
    if not found:
        raise InputError(f"The file holds no {kind}.")
    if len(found) > 1:
        raise InputError(f"The {kind} could be {' or '.join(found)}. Save only one of them.")
    return next(iter(found.items()))


def _require_plain_trainlm(tr: Any) -> None:
    require_choice("or unsupported training function", tr.trainFcn.item(), ["trainlm"])
    require_choice("or unsupported performance function", tr.performFcn.item(), ["mse"])
    options = tr.performParam.item()
    if np.any(getattr(options, "regularization", 0)) or np.any(
        getattr(options, "normalization", "none") != "none"
    ):
        raise InputError("pyref's networks have no regularization or normalization of the error.")


def _limits(table: Floats) -> Floats:
    return np.column_stack([np.fmin.reduce(table), np.fmax.reduce(table)])


def _are_alike(saved: Floats, predicted: Floats, spread: Floats) -> bool:
    return bool(np.mean(np.abs(saved - predicted) <= _LIKENESS_OF_OUTPUTS * spread) >= 0.5)


def _outputs(engine: str, outputs: Floats, spread: Floats) -> Results:
    results = Results(engine, {}, "")
    for number, (values, scale) in enumerate(zip(outputs.T, spread, strict=True), start=1):
        results.add(Key(f"output {number}", "prediction"), values)
        results.add(Key(f"output {number}", "spread"), scale)
    return results


def _error(net: FitNet, x: Floats, t: Floats) -> float:
    return perform(net, t, net.predict(x))
