"""What comparing a script with its translation found."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Verdict(StrEnum):
    DIFFERS = "differs"
    AGREES = "agrees"
    SAME_OPTIMUM = "agrees to the solvers' error"
    NOT_COMPARED = "not compared"


class Finding(NamedTuple):
    """One variable, under its name in the original."""

    name: str
    verdict: Verdict
    detail: str = ""
    values: int = 0


@dataclass
class Check:
    findings: list[Finding] = field(default_factory=list)
    error: str = ""
    """Why there is nothing to compare, such as a script that failed."""
    is_bad_input: bool = False
    is_unseeded: bool = False
    baseline: Path | None = None
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        """Some value was compared, and none differs."""
        differs = any(each.verdict is Verdict.DIFFERS for each in self.findings)
        return not (self.error or differs) and any(each.values for each in self.findings)

    @property
    def status(self) -> int:
        return 0 if self.passed else 2 if self.is_bad_input else 1

    @property
    def summary(self) -> list[str]:
        tally = Counter(each.verdict for each in self.findings)
        counts = ", ".join(f"{each}: {tally[each]:,}" for each in Verdict if tally[each])
        lines = [f"Of {tally.total():,} variable(s), {counts}."] if tally else []
        if self.error:
            lines.append(self.error)
        elif tally[Verdict.DIFFERS] and self.is_unseeded:
            lines.append(
                "The script draws random numbers before it sets a seed, so no two runs agree. "
                "Give both sides one with --seed."
            )
        elif not (self.passed or tally[Verdict.DIFFERS]):
            lines.append("Nothing was compared.")
        if tally and "Octave" in self.versions:
            lines.append("Octave ran pyref's own toolbox, so this is no agreement with MATLAB.")
        if self.baseline:
            lines.append(f"The baseline is {self.baseline}")
        return lines
