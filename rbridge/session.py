"""The side of the R engine that runs in the worker process. Importing it starts R."""

from importlib.resources import files
from typing import Any

from rpy2 import rinterface
from threadpoolctl import threadpool_limits

from rbridge.values import from_r, to_array, to_r, variable_from_r

rinterface.initr()
_BASE = rinterface.baseenv
_R = _BASE["new.env"](parent=rinterface.globalenv)
for _script in sorted(map(str, files("rbridge").joinpath("R").iterdir())):
    _BASE["sys.source"](_script, envir=_R)


def versions() -> dict[str, str]:
    found = _R["engine_versions"]()
    return dict(zip(found.names, found, strict=True))


def run(study: dict[str, Any], columns: list[Any], cores: int) -> list[tuple[Any, ...]]:
    # R's workers are forks, and hang in a large matrix product if the BLAS has several threads.
    with threadpool_limits(1 if cores > 1 else None):
        return _plain(_R["run_study"](to_r(study), to_r(columns), cores))


def dataset(name: str, package: str) -> Any:
    return from_r(_R["shipped_dataset"](name, package))


def open_recording(folder: str) -> None:
    _R["reader"] = _R["open_recording"](folder)


def next_call(depth: int) -> Any:
    """At depth 1, the script's next call. Deeper, the next use of the latest call one level up."""
    return from_r(_R["next_call"](_R["reader"], depth))


def call_outcome(depth: int) -> list[tuple[Any, ...]]:
    return _plain(_R["call_outcome"](_R["reader"], depth))


def variables() -> dict[str, Any]:
    kept = _R["kept_variables"](_R["reader"])
    return {name: variable_from_r(value) for (name,), value in kept}


def _plain(records: Any) -> list[tuple[Any, ...]]:
    return [(*key, to_array(values)) for key, values in records]
