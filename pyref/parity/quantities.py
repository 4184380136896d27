"""For each quantity that engines record: its stage, and how closely it must agree."""

from enum import StrEnum
from typing import Literal, NamedTuple

from pyref.protocol import Key


class Stage(StrEnum):
    """In the order that a step goes through them."""

    DATA = "data"
    DRAWS = "draws"
    SPLIT = "split"
    FOLDS = "folds"
    PREPROCESSING = "preprocessing"
    GRID = "grid"
    RESAMPLING = "resampling"
    TUNING = "tuning"
    FIT = "fit"
    PREDICTION = "prediction"
    METRIC = "metric"
    STREAM = "stream"
    VALUES = "values"
    """A user's own arrays and tables, whose stage is not known."""


class Level(StrEnum):
    IDENTICAL = "identical"
    ROUNDING = "rounding"
    SAME_OPTIMUM = "same optimum"
    SAME_STEPS = "same steps"


class Rule(NamedTuple):
    stage: Stage
    scale: Literal["target", "one", "own", "each"] | None = None
    """What a tolerance is a share of: the target's spread, 1, the largest value, or each value.

    R² has no lower bound, so below −1 its own size stands in for 1.
    """
    reveals_data: bool = False

    @property
    def level(self) -> Level:
        if self.scale == "each":
            return Level.SAME_STEPS
        return Level.ROUNDING if self.scale else Level.IDENTICAL


_RULES = {
    "table": Rule(Stage.DATA, reveals_data=True),
    "draws": Rule(Stage.DRAWS),
    "rows": Rule(Stage.SPLIT),
    "folds": Rule(Stage.FOLDS),
    "preprocessing": Rule(Stage.PREPROCESSING, "own"),
    "grid": Rule(Stage.GRID),
    "seeds": Rule(Stage.GRID),
    "tolerance": Rule(Stage.GRID),  # marks the step of an iterative solver
    "results": Rule(Stage.RESAMPLING, "target"),
    "tuning": Rule(Stage.TUNING),
    "held out": Rule(Stage.TUNING, "target"),  # these two may cover the chosen tuning only
    "resample": Rule(Stage.TUNING, "target"),
    "start": Rule(Stage.FIT, "own"),
    "steps": Rule(Stage.FIT, "each"),
    "kernel": Rule(Stage.FIT),
    "terms": Rule(Stage.FIT),
    "splits": Rule(Stage.FIT, reveals_data=True),
    "coefficients": Rule(Stage.FIT, "target"),
    "fitted": Rule(Stage.FIT, "target"),
    "statistics": Rule(Stage.FIT, "own"),
    "shares": Rule(Stage.FIT, "one"),
    "prediction": Rule(Stage.PREDICTION, "target"),
    "optimum": Rule(Stage.PREDICTION, "target"),
    "spread": Rule(Stage.METRIC, "target"),
    "metric": Rule(Stage.METRIC, "target"),
    "stream": Rule(Stage.STREAM),
    "layout": Rule(Stage.VALUES),
    "values": Rule(Stage.VALUES, "own"),
}
QUANTITIES = tuple(_RULES)
R_SQUARED_NAMES = ("Rsquared", "RsquaredSD", "RsquaredApparent", "R2")


def place_in_step(key: Key) -> int:
    """Sorts quantities so that none comes before one that it depends on."""
    return QUANTITIES.index(key.quantity)


def rule_for(key: Key) -> Rule:
    rule = _RULES[key.quantity]
    is_r_squared = key.part.rpartition("~")[2] in R_SQUARED_NAMES  # a member's is rf~Rsquared
    return rule._replace(scale="one") if rule.scale and is_r_squared else rule
