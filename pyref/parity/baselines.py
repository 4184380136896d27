"""Baselines: stored results, with what went into them, to catch numbers that move."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.inputs import as_table
from pyref.core.paths import write_atomically
from pyref.parity.comparison import Comparison, compare
from pyref.parity.diagnosis import Rerun, diagnose
from pyref.parity.python_engine import PythonEngine
from pyref.parity.references import FORMAT_VERSION, as_json, from_json
from pyref.parity.values import as_results, plain
from pyref.protocol import Digest, Results
from pyref.tables.files import MAX_BYTES, read_bytes, read_text

KIND = "pyref baseline"
_MOST_IDENTICAL_VALUES = 100_000
_WHOLE_NUMBERS_IN_A_LINE = 20
_MOST_LISTED = 10

Fingerprints = dict[str, str]
"""For each input, by a name that a user knows, its SHA-256 or its short text."""


@dataclass(frozen=True)
class Baseline:
    results: Results
    inputs: Fingerprints
    environment: dict[str, str]


class Status(StrEnum):
    UNCHANGED = "unchanged"
    NUMBERS_CHANGED = "numbers changed"
    INPUT_CHANGED = "input changed"
    MISSING = "baseline missing"


@dataclass(frozen=True)
class BaselineCheck:
    """True only if it passed."""

    path: Path
    comparison: Comparison | None = None
    changed_inputs: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    """What differs in the environment. That alone fails nothing."""

    @property
    def status(self) -> Status:
        if self.comparison is None:
            return Status.MISSING
        if self.changed_inputs:
            return Status.INPUT_CHANGED
        return Status.UNCHANGED if self.comparison.passed else Status.NUMBERS_CHANGED

    @property
    def passed(self) -> bool:
        return self.status is Status.UNCHANGED

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        if self.comparison is None:
            return f"There is no baseline at {self.path}. Record one, and commit it."
        if self.changed_inputs:
            effect = "agree all the same" if self.comparison.passed else "differ too"
            said = f"The input changed: {_listed(self.changed_inputs)}. The results {effect}."
        elif self.passed:
            said = str(self.comparison)
        else:
            said = f"The numbers changed, and no recorded input did. {self.comparison}"
        if self.moved:
            return f"{said}\nThe environment moved: {'; '.join(self.moved)}."
        return said if self.passed else f"{said}\nThe environment is as it was."


def record_baseline(
    path: Path | str, value: Any, *, inputs: Mapping[str, Any] | None = None, data: Any = None
) -> None:
    """Store anything that `pyref.compare` takes. `inputs` and `data` are stored only as hashes."""
    write_baseline(Path(path), as_results(value, "Python", data=data), fingerprints(inputs, data))


def check_baseline(
    path: Path | str,
    value: Any,
    *,
    inputs: Mapping[str, Any] | None = None,
    data: Any = None,
    **tolerances: float,
) -> BaselineCheck:
    """Compare `value` with what `record_baseline` stored."""
    if not Path(path).exists():
        return BaselineCheck(Path(path))
    results, given = as_results(value, "Python", data=data), fingerprints(inputs, data)
    return judge(Path(path), read_baseline(Path(path)), results, given, None, **tolerances)


def judge(
    path: Path,
    baseline: Baseline,
    results: Results,
    inputs: Fingerprints,
    rerun: Rerun | None,
    **tolerances: float,
) -> BaselineCheck:
    changed = _changes(baseline.inputs, inputs)
    if changed:  # that is the cause, so no other is looked for
        comparison = compare(results, baseline.results, **tolerances)
    else:
        comparison = diagnose(results, baseline.results, rerun=rerun, **tolerances)
    return BaselineCheck(path, comparison, changed, _changes(baseline.environment, environment()))


def environment() -> dict[str, str]:
    libraries = {name: version(name) for name in ("pandas", "scikit-learn", "formulaic")}
    return PythonEngine().versions() | libraries | {"platform": Results.platform}


def fingerprints(inputs: Mapping[str, Any] | None, data: Any = None) -> Fingerprints:
    given = {**(inputs or {}), **({} if data is None else {"data": data})}
    found: Fingerprints = {}
    for name, value in given.items():
        if isinstance(value, Path):
            found[f"the file {name!r}"] = _sha256(read_bytes(value))
        elif isinstance(value, pd.DataFrame):
            found |= table_fingerprints(value, f" of {name!r}")
        else:
            records = as_results({name: value}, "").records
            digests = [(key, Digest.of(values).sha256) for key, values in sorted(records.items())]
            found[repr(name)] = hashed(digests)
    return found


def table_fingerprints(given: pd.DataFrame, whose: str = "") -> Fingerprints:
    table = as_table(given)
    found = {
        f"the number of rows{whose}": str(len(table)),
        f"the list of columns{whose}": hashed(list(table.columns)),
    }
    for name, values in table.items():
        # The order of a factor's levels changes a model as surely as its values do.
        column = Column.describing(name, values)
        content = [column.kind, column.levels, Digest.of(plain(values)).sha256]
        found[f"the column {name!r}{whose}"] = hashed(content)
    return found


def hashed(content: Any) -> str:
    return _sha256(json.dumps(content, sort_keys=True).encode())


def _sha256(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _changes(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    changes = []
    for name in {**before, **now}:
        if name not in before or name not in now:
            changes.append(f"{name} is {'new' if name in now else 'gone'}")
        elif before[name] != now[name]:
            is_hash = now[name].startswith("sha256:")
            changes.append(
                f"{name} differs" if is_hash else f"{name} was {before[name]} and is {now[name]}"
            )
    return changes


def _listed(changes: list[str]) -> str:
    more = len(changes) - _MOST_LISTED
    return "; ".join(changes[:_MOST_LISTED]) + (f"; and {more} more" if more > 0 else "")


def require_replaceable(path: Path) -> None:
    """Only a baseline, even a damaged one, or an empty file is ever written over."""
    if path.exists() and read_bytes(path, 1) and not _is_baseline(path):
        raise InputError(f"{path} is not a baseline, so it will not be replaced.")


def _is_baseline(path: Path) -> bool:
    return re.search(f'"kind":\\s*"{KIND}"'.encode(), read_bytes(path)) is not None


def write_baseline(path: Path, results: Results, inputs: Fingerprints) -> None:
    """A reference with more in its header, and its values spread over lines for a diff."""
    require_replaceable(path)
    if not results.records:
        raise InputError("There is nothing to record: the value is empty.")
    content = as_json(results, most_identical=_MOST_IDENTICAL_VALUES)
    records = ",\n".join(map(_record_text, content.pop("records")))
    header = {"kind": KIND, **content, "environment": environment(), "inputs": inputs}
    opening = json.dumps(header, indent=1, ensure_ascii=False).removesuffix("\n}")
    text = f'{opening},\n "records": [\n{records}\n ]\n}}\n'.encode()
    if len(text) > MAX_BYTES:
        raise InputError(f"The baseline would pass {MAX_BYTES / 1e6:.0f} MB. Record less.")
    write_atomically(path, text)


def _record_text(record: dict[str, Any]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    name = "text" if "text" in record else "values"
    values = record.get(name, [])
    if len(values) < 2:
        return f"  {encode(record)}"
    width = _WHOLE_NUMBERS_IN_A_LINE if all(isinstance(value, int) for value in values) else 1
    lines = (encode(values[start : start + width])[1:-1] for start in range(0, len(values), width))
    body = ",\n   ".join(lines)
    return f'  {{"key": {encode(record["key"])}, "{name}": [\n   {body}\n  ]}}'


def read_baseline(path: Path) -> Baseline:
    def damaged(cause: str) -> InputError:
        return InputError(f"{path} is damaged: {cause}. Restore it, or record it again.")

    if not _is_baseline(path):
        raise InputError(f"{path} is not a baseline.")
    try:
        content = json.loads(read_text(path, None))
    except json.JSONDecodeError as error:
        raise damaged(f"its JSON breaks on line {error.lineno}") from error
    except RecursionError:
        raise damaged("it is nested too deeply") from None
    found = content.get("format_version") if isinstance(content, dict) else None
    if not isinstance(found, int):
        raise damaged("it has no format version")
    if found > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {found}, and this pyref reads up to {FORMAT_VERSION}. "
            "Upgrade pyref."
        )
    try:
        inputs, versions = (
            {name: str(value) for name, value in content[part].items()}
            for part in ("inputs", "environment")
        )
        results = from_json(content)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise damaged(f"it lacks {error}" if isinstance(error, KeyError) else str(error)) from error
    return Baseline(results, inputs, versions)
