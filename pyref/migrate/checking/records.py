"""The records of a run's variables, and of its twin's."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from pyref.migrate.checking.values import leaves
from pyref.protocol import Digest, Key, Results
from pyref.protocol.study import TIGHT_TOL, tight_name


def results_of(variables: Mapping[str, Any], label: str = "Python") -> Results:
    found = Results(label, {}, "")
    for name, value in variables.items():
        for _, part in leaves(name, value):
            if isinstance(part, Results):
                found.records |= part.records
                found.axes |= part.axes
    return found


def only(results: Results, steps: Collection[str]) -> Results:
    records = {key: values for key, values in results.records.items() if key.step in steps}
    return replace(results, records=records)


def moved_steps(results: Results, twin: Results) -> set[str]:
    """Those that follow from a solver, since its twin gives them otherwise."""
    return {
        key.step
        for key, values in results.records.items()
        if key in twin.records and Digest.of(values) != Digest.of(twin.records[key])
    }


def add_twins(results: Results, twin: Results, steps: Collection[str]) -> None:
    """`compare` then holds the twins to the same optimum, and allows each run its own error."""
    for key, values in only(twin, steps).records.items():
        results.records[key._replace(step=tight_name(key.step))] = values
    for step in sorted(steps):
        for name in (step, tight_name(step)):
            results.add(Key(name, "tolerance"), TIGHT_TOL)
