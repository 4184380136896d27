"""What verifying a script, a saved run or a study file found, line by line."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from pyref.parity.comparison import MOST_DRIFTING_SHARE, Comparison
from pyref.protocol.scripts import Note, Place


class Verdict(StrEnum):
    """From the worst to the best."""

    DIFFERS = "differs"
    NOT_CHECKED = "not checked"
    DRIFTS = "drifts"
    AGREES = "agrees"


@dataclass
class Finding:
    """All the calls of one function on one line. Only the first of the worst is kept whole."""

    place: Place
    function: str
    tally: Counter[Verdict] = field(default_factory=Counter)
    values: int = 0
    comparison: Comparison | None = None
    detail: str = ""

    @property
    def verdict(self) -> Verdict:
        return next(verdict for verdict in Verdict if self.tally[verdict])


@dataclass
class Verification:
    subject: str
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    """By engine."""
    notes: list[Note] = field(default_factory=list)
    error: Note | None = None
    """Why the script did not run to its end."""
    output: str = ""
    allow_unchecked: bool = False
    _findings: dict[tuple[Place, str], Finding] = field(default_factory=dict, repr=False)
    _trainings: int = field(default=0, repr=False)

    def add(self, place: Place, function: str, outcome: Comparison | str) -> None:
        """Count one call: its comparison, or the reason that there is none."""
        finding = self._findings.setdefault((place, function), Finding(place, function))
        comparison = outcome if isinstance(outcome, Comparison) else None
        verdict = _verdict(comparison)
        is_new = not finding.tally[verdict]
        finding.tally[verdict] += 1
        if is_new and finding.verdict is verdict:
            finding.comparison, finding.detail = comparison, str(outcome)
        if comparison:
            finding.values += sum(check.size for check in comparison.checks)
            self._trainings += len(comparison.trainings)

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._findings.values(), key=lambda finding: finding.place)

    @property
    def tally(self) -> Counter[Verdict]:
        return sum((finding.tally for finding in self._findings.values()), Counter())

    @property
    def passed(self) -> bool:
        """Something was checked, nothing differs, and nothing was left out without leave."""
        tally = self.tally
        return (
            self.error is None
            and tally[Verdict.AGREES] > 0
            and not tally[Verdict.DIFFERS]
            and tally[Verdict.DRIFTS] <= MOST_DRIFTING_SHARE * self._trainings
            and (self.allow_unchecked or not tally[Verdict.NOT_CHECKED])
        )

    def __str__(self) -> str:
        tally = self.tally
        counts = ", ".join(
            f"{verdict}: {tally[verdict]:,}" for verdict in Verdict if tally[verdict]
        )
        lines = [f"Of {tally.total():,} call(s), {counts}." if tally else "Nothing was checked."]
        if "Octave" in self.versions:
            lines.append("Octave ran pyref's own toolbox, so this is no agreement with MATLAB.")
        if self.error:
            lines.append(f"The script failed at {self.error.place}: {self.error.text}")
        return "\n".join(lines)


def _verdict(comparison: Comparison | None) -> Verdict:
    if comparison is None:
        return Verdict.NOT_CHECKED
    if comparison.first_divergence is None:
        return Verdict.AGREES
    return Verdict.DRIFTS if comparison.first_divergence.has_drifted else Verdict.DIFFERS
