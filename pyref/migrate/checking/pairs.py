"""One variable of a script beside its counterpart in the translation."""

from dataclasses import dataclass, replace
from typing import Any, Self

from pyref.migrate.checking.findings import Finding, Verdict
from pyref.migrate.checking.records import add_twins, moved_steps, only, results_of
from pyref.migrate.checking.values import (
    SEPARATOR,
    in_python_terms,
    is_model,
    leaves,
    shaped_like,
)
from pyref.migrate.translation import Variable
from pyref.parity.comparison import Comparison, compare
from pyref.protocol import Results
from pyref.protocol.scripts import Foreign
from pyref.protocol.study import tight_name


@dataclass
class Pair:
    variable: Variable
    ours: Results
    theirs: Results
    obstacles: list[str]
    """Why parts of it, or all, cannot be compared."""
    solver: str = ""

    @classmethod
    def of(cls, variable: Variable, ours: Any, theirs: Any, engine: str) -> Self:
        name = variable.python
        theirs = shaped_like(in_python_terms(theirs, variable), ours)
        our_parts, their_parts = dict(leaves(name, ours)), dict(leaves(name, theirs))
        obstacles = {
            step: obstacle
            for step, part in their_parts.items()
            if step in our_parts and (obstacle := _obstacle(our_parts[step], part, engine))
        }
        within = tuple(step + SEPARATOR for step in obstacles)
        steps = {s for s in our_parts | their_parts if not (s + SEPARATOR).startswith(within)}
        return cls(
            variable,
            only(results_of({name: ours}), steps),
            only(results_of({name: theirs}, engine), steps),
            [f"{'It' if step == name else step} {why}." for step, why in obstacles.items()],
        )

    def compare(self) -> Comparison | None:
        has_records = self.ours.records or self.theirs.records
        return compare(self.ours, self.theirs) if has_records else None

    def take_twin(self, twin: "Pair", solver: str) -> None:
        if steps := moved_steps(self.ours, twin.ours) | moved_steps(self.theirs, twin.theirs):
            add_twins(self.ours, twin.ours, steps)
            add_twins(self.theirs, twin.theirs, steps)
            self.solver = solver

    def finding(self) -> Finding:
        name, comparison = self.variable.original, self.compare()
        left_out = " ".join(self.obstacles[:3])
        if comparison is None:
            return Finding(name, Verdict.NOT_COMPARED, left_out)
        own = [c for c in comparison.checks if not c.key.step.endswith(tight_name(""))]
        size = sum(c.size for c in own if c.key.quantity not in ("layout", "tolerance"))
        if first := comparison.first_divergence:
            where = first.key._replace(quantity=first.key.quantity.removeprefix("values"))
            said = f"{where}: {first.fault}, Python's first."
            return Finding(name, Verdict.DIFFERS, f"{said} {self._solver_note()}".strip(), size)
        if not self.solver:
            return Finding(name, Verdict.AGREES, left_out and f"Not in full: {left_out}", size)
        gap = max(check.largest_difference for check in own)
        said = f"They differ by up to {gap:.1e}. {self._solver_note()}"
        return Finding(name, Verdict.SAME_OPTIMUM, f"{said} {left_out}".strip(), size)

    def _solver_note(self) -> str:
        if not self.solver:
            return ""
        error = _own_error(self.ours)
        if self.solver == "network":
            return (
                "It follows from a training, in which a change to the starting weights' last bits "
                f"moves it by {error:.1e}."
            )
        checks = compare(self.ours, self.theirs).checks
        gap = max(c.largest_difference for c in checks if c.key.step.endswith(tight_name("")))
        return (
            f"It follows from an SVM. Python is {error:.1e} from its optimum and "
            f"{self.theirs.engine} {_own_error(self.theirs):.1e}, "
            f"and with both solvers tight they differ by {gap:.1e}."
        )


def _own_error(results: Results) -> float:
    """How far the run as written lies from its twin."""
    twin = {
        key: results.records[tight]
        for key in results.records
        if (tight := key._replace(step=tight_name(key.step))) in results.records
    }
    loose = {key: results.records[key] for key in twin}
    checks = compare(replace(results, records=loose), replace(results, records=twin)).checks
    return max(check.largest_difference for check in checks)


def _obstacle(ours: Results | Foreign, theirs: Results | Foreign, engine: str) -> str:
    if isinstance(theirs, Foreign):
        return f"is {engine}'s {theirs.kind}, a kind that pyref does not compare"
    if isinstance(ours, Foreign):
        return f"is Python's {ours.kind}, a kind that pyref does not compare"
    if is_model(ours) != is_model(theirs):
        return f"is a model only in {'Python' if is_model(ours) else engine}"
    return ""
