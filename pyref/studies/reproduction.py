"""Running a paper's study on Python and on an outside engine, and what comes of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import pandas as pd

from pyref.core.paths import bundled
from pyref.parity import Comparison, compare, read_reference
from pyref.protocol import Engine, Results, Study
from pyref.protocol.engine import OUTSIDE_ENGINES
from pyref.studies.published import Claim, FigureCheck, Paper, Verdict
from pyref.tables import Dataset

"""The engine that checks a study, by the study's stream."""


@dataclass(frozen=True)
class Part:
    """One study's results from Python and from an outside engine."""

    title: str
    ours: Results
    theirs: Results

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.ours, self.theirs)


@dataclass(frozen=True)
class Runner:
    python: Engine
    live: Mapping[str, Engine] = field(default_factory=dict)
    """Outside engines by name. Stored results stand in for any other."""
    progress: Callable[[str, str, float], None] = field(default=lambda engine, step, share: None)

    def run(self, title: str, study: Study, table: pd.DataFrame, stored: str) -> Part:
        def on(engine: Engine) -> Results:
            return engine.run(study, table, partial(self.progress, engine.label))

        if outside := self.live.get(OUTSIDE_ENGINES[study.stream]):
            return Part(title, on(self.python), on(outside))
        reference = read_reference(bundled("references", f"{stored}.json"), study)
        return Part(title, on(self.python), reference)


@dataclass(frozen=True, kw_only=True)
class Reproduction:
    name: str
    paper: Paper
    datasets: list[Dataset] = field(default_factory=list)
    """Empty for synthetic data."""
    table: pd.DataFrame
    parts: list[Part]
    tables: dict[str, pd.DataFrame]
    """The headline results by title, with one row for each model."""
    figures: dict[str, FigureCheck] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    details: Any = None
    """Whatever else the study's page shows."""

    @property
    def passed(self) -> bool:
        """A claim is the paper's conclusion, not a number to match, so none can fail a run."""
        figures_hold = all(check.verdict is not Verdict.FAILED for check in self.figures.values())
        return figures_hold and all(part.comparison.passed for part in self.parts)
