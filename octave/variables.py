"""A script's final variables, as the recorder saved them."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat

from pyref.protocol import Key, Results
from pyref.protocol.scripts import Foreign


def read_variables(path: Path, label: str) -> dict[str, Any]:
    found = _plain(loadmat(path)["variables"], label) if path.exists() else {}
    return found or {}


def _plain(value: Any, label: str) -> Any:
    if value.dtype == object:
        return [_plain(entry, label) for entry in value.ravel() if entry is not None]
    if not value.dtype.names:
        return value
    fields = {name: _plain(value[name].item(), label) for name in value.dtype.names}
    if {"trainInd", "valInd", "testInd", "perf", "best_epoch"} <= fields.keys():
        rows = {name: np.sort(fields[f"{name}Ind"], None) - 1 for name in ("train", "val", "test")}
        errors = {name: fields[name] for name in ("perf", "vperf", "tperf", "best_epoch")}
        return _model(label, rows=rows, statistics=errors)
    if "pyref_kind" not in fields:
        return fields
    match fields["pyref_kind"].item():
        case "text":
            lines = [row.tobytes().decode(errors="replace") for row in fields["codes"]]
            return np.array(lines or [""])
        case "network" if fields["weights"].size:
            return _model(label, statistics={"weights": fields["weights"]})
        case kind:
            return Foreign(kind)


def _model(label: str, **quantities: dict[str, Any]) -> Results:
    results = Results(label, {}, "")
    for quantity, parts in quantities.items():
        for part, values in parts.items():
            results.add(Key("", quantity, part), values)
    return results
