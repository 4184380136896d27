"""The versions of R's packages that pyref matches, and what is known to differ in others."""

import re
from typing import NamedTuple

from pyref.parity.comparison import Check
from pyref.parity.quantities import Stage
from pyref.protocol import Results


class Package(NamedTuple):
    matched: str
    stages: tuple[Stage, ...]
    """Those that it can change."""
    marks: tuple[str, ...] = ()
    """Quantities or parts, one of which a step records if it used the package."""
    changed_in: str = "0"
    change: str = ""


_MODELLED = (Stage.RESAMPLING, Stage.FIT, Stage.PREDICTION, Stage.STREAM)
PACKAGES = {
    "randomForest": Package(
        "4.7-1.2",
        _MODELLED,
        ("mtry", "out of bag"),
        "4.6-14",
        "Version 4.6-12 spends no draws on tied splits, and later ones do.",
    ),
    "gbm": Package("2.2.3", _MODELLED, ("n.trees", "train.error")),
    "earth": Package("5.3.5", _MODELLED, ("nprune", "dirs")),
    "kernlab": Package("0.9-33", (Stage.GRID, *_MODELLED), ("tolerance", "kernel")),
    "caret": Package(
        "7.0-1", (Stage.FOLDS, Stage.PREPROCESSING, Stage.GRID, Stage.RESAMPLING, Stage.TUNING)
    ),
}
_ALSO_MATCHED = {("caret", "6.0-93")}


def suspect_version(check: Check, results: Results) -> str:
    """Names a package that could have changed `check`, if `results` came from another version."""
    recorded = {name for key in results.records if key.step == check.key.step for name in key[1:]}
    for name, package in PACKAGES.items():
        found = results.versions.get(name)
        if not found or check.stage not in package.stages or (name, found) in _ALSO_MATCHED:
            continue
        is_used = not package.marks or recorded.intersection(package.marks)
        if is_used and _numbers(found) != _numbers(package.matched):
            is_before = _numbers(found) < _numbers(package.changed_in)
            change = package.change if is_before else "pyref knows of no change between them."
            return (
                f"{results.engine} used {name} {found}, and pyref matches {package.matched}. "
                f"{change}"
            )
    return ""


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
