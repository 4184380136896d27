"""The calls that the recorder wrote, read one at a time."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat

from pyref.protocol import Key, Results
from pyref.protocol.scripts import Call, Place
from pyref.protocol.study import TIGHT_TOL

_HEADER_BYTES, _TAG_BYTES = 128, 8


def read_calls(path: Path, label: str, place_of: Callable[[str, int], Place]) -> Iterator[Call]:
    for fields in _variables(path):
        kind, name = fields["kind"], fields.pop("name")
        place = place_of(_text(fields.pop("file")), int(fields.pop("line").item()))
        function = "sim" if name == "subsref" else "net" if name == "subsasgn" else name
        if kind == "refusal":
            yield Call(place, function, outcome=_text(fields["reason"]))
        elif "converged" in fields and not fields["converged"].item():
            yield Call(place, function, outcome="Octave's solver stopped short of the optimum.")
        else:
            # What the call returned is taken out of its inputs, so that no replay can lean on it.
            results = Results(label, {}, "")
            for key, values in _OUTCOMES[kind](fields):
                results.add(Key(*key), values)
            yield Call(place, function, fields, partial(lambda known: known, results))


def _variables(path: Path) -> Iterator[dict[str, Any]]:
    """Each variable of a MAT file starts with its length. One that was cut short is left out."""
    if not path.exists():
        return
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        while len(tag := file.read(_TAG_BYTES)) == _TAG_BYTES:
            size = int.from_bytes(tag[4:], sys.byteorder)
            if len(content := file.read(size)) < size:
                return
            yield _plain(loadmat(io.BytesIO(header + tag + content))["call"])


def _plain(value: Any) -> Any:
    """A struct as a dict, a cell as a list and text as a str. Numbers keep both dimensions."""
    if value.dtype.names:
        return {name: _plain(value[name].item()) for name in value.dtype.names}
    if value.dtype == object:
        return [_plain(entry) for entry in value.ravel() if entry is not None]
    return "".join(value.ravel()) if value.dtype.kind == "U" else value


def _text(codes: Any) -> str:
    return os.fsdecode(codes.astype(np.uint8).tobytes())


Outcome = Iterator[tuple[tuple[str, ...], Any]]


def _train(call: dict[str, Any]) -> Outcome:
    yield from _sets(call, "train")
    yield ("train", "preprocessing"), call.pop("processed").T
    yield ("train", "start"), call.pop("start")
    yield ("train", "steps"), call.pop("steps")


def _configure(call: dict[str, Any]) -> Outcome:
    yield ("init", "preprocessing"), call.pop("processed").T
    yield from _init(call)


def _init(call: dict[str, Any]) -> Outcome:
    yield ("init", "start"), call.pop("weights")
    yield ("init", "stream"), call.pop("stream_after")


def _sets(call: dict[str, Any], step: str = "divide") -> Outcome:
    for part, rows in zip(("train", "val", "test"), call.pop("sets"), strict=True):
        yield (step, "rows", part), np.sort(rows, axis=None)
    yield (step, "stream"), call.pop("stream_after")


def _sim(call: dict[str, Any]) -> Outcome:
    outputs = call.pop("y")
    call["spreads"] = list(map(_spread, outputs, call["output_range"]))
    for number, (values, spread) in enumerate(zip(outputs, call["spreads"], strict=True), start=1):
        yield (f"output {number}", "prediction"), values
        yield (f"output {number}", "spread"), spread


def _perform(call: dict[str, Any]) -> Outcome:
    performance = call.pop("performance")
    call["spreads"] = [np.nan_to_num(performance)]
    yield ("perform", "metric", "mse"), performance
    yield ("perform", "spread"), call["spreads"]


def _optimum(call: dict[str, Any]) -> Outcome:
    yield ("fit", "tolerance"), TIGHT_TOL
    if "box_and_epsilon" in call:
        yield ("fit", "statistics", "BoxConstraint and Epsilon"), call.pop("box_and_epsilon")
    yield ("fit", "optimum", "prediction"), call.pop("fitted")
    yield ("fit", "spread"), np.std(call["t"])


def _expansion(call: dict[str, Any]) -> Outcome:
    outputs = call.pop("y")
    call["spreads"] = [_spread(outputs, call.get("t", 0.0))]
    yield ("output 1", "prediction"), outputs
    yield ("output 1", "spread"), call["spreads"]


def _spread(outputs: Any, targets: Any) -> float:
    """A prediction's scale. One output has no spread, so what is known of the targets joins it."""
    values = np.append(outputs, targets)
    return float(np.std(values[np.isfinite(values)]))


_OUTCOMES: dict[str, Callable[[dict[str, Any]], Outcome]] = {
    "train": _train,
    "configure": _configure,
    "init": _init,
    "divide": _sets,
    "sim": _sim,
    "perform": _perform,
    "fitrsvm": _optimum,
    "svr": _optimum,
    "predict": _expansion,
    "svroutput": _expansion,
}
