"""Results as JSON, at full precision, to stand in for an engine that is not installed."""

import json
import math
from dataclasses import asdict
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np

from pyref.core.errors import InputError
from pyref.core.paths import write_atomically
from pyref.parity.quantities import QUANTITIES, Level, rule_for
from pyref.protocol import Digest, Key, Results, Study

FORMAT_VERSION = 1
STORED = " (stored)"
_MOST_IDENTICAL_VALUES = 600


def as_json(results: Results, most_identical: int = _MOST_IDENTICAL_VALUES) -> dict[str, Any]:
    """Anything that would reveal the data, or is long and need only be equal, becomes a digest."""
    return {
        "format_version": FORMAT_VERSION,
        "engine": results.engine,
        "versions": results.versions,
        "platform": results.platform,
        "study_sha256": results.study_digest,
        "records": [
            {"key": key, **_stored(key, values, most_identical)}
            for key, values in results.records.items()
        ],
    }


def _stored(key: Key, values: np.ndarray | Digest, most_identical: int) -> dict[str, Any]:
    rule = rule_for(key)
    is_long = rule.level is Level.IDENTICAL and values.size > most_identical
    # A stream's state is 626 numbers that tell a reader nothing.
    is_long |= key.quantity == "stream" and values.size > _MOST_IDENTICAL_VALUES
    if isinstance(values, Digest) or rule.reveals_data or is_long:
        return asdict(Digest.of(values))
    if values.dtype.kind == "U":
        return {"text": values.tolist()}
    return {"values": [json_number(value) for value in values.tolist()]}


def json_number(value: float) -> float | int | str:
    """JSON has no NaN or infinity, so those are spelled as text."""
    if not math.isfinite(value):
        return str(value)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def write_reference(path: Path, results: Results) -> None:
    """One line for each record, so that a change shows where it is."""
    content = as_json(results)
    records = ",\n".join(json.dumps(record) for record in content.pop("records"))
    write_atomically(path, f'{json.dumps(content)[:-1]}, "records": [\n{records}\n]}}\n')


def read_reference(path: Path | Traversable, study: Study) -> Results:
    """The stored results of `study`. A file made from any other study is refused."""
    content = json.loads(path.read_text(encoding="utf-8"))
    if content.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{path} is not a reference of format version {FORMAT_VERSION}.")
    if content["study_sha256"] != study.digest():
        raise InputError(f"{path} was recorded for a different study, and must be recorded again.")
    return from_json(content)


def from_json(content: dict[str, Any]) -> Results:
    label = f"{content['engine']}{STORED}"
    versions = {name: str(version) for name, version in content["versions"].items()}
    results = Results(label, versions, content["study_sha256"], content["platform"])
    for record in content["records"]:
        key = Key(*record["key"])
        if not all(isinstance(name, str) for name in key) or key.quantity not in QUANTITIES:
            raise ValueError(f"{record['key']} is no known key")
        if "sha256" in record:
            results.records[key] = Digest(record["sha256"], int(record["size"]))
        elif "text" in record:
            results.add(key, np.array(record["text"], str))
        else:
            results.add(key, [float(value) for value in record["values"]])
    return results
