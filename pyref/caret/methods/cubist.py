"""Cubist's rules."""

from operator import attrgetter

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.cubist import Cubist
from pyref.random import RRandom


def _rules(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"neighbors": [0, 5, 9], "committees": [1, 10, 20]})


def _rules_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "neighbors": rng.sample(np.arange(10), length, replace=True),
            "committees": rng.sample(100, length, replace=True),
        }
    )


METHODS = {
    "cubist": Method(
        label="Cubist",
        package="Cubist 0.6.0",
        estimator=Cubist,
        parameters=("committees", "neighbors"),
        simplest_first=("committees", "neighbors"),
        grid=_rules,
        random_grid=_rules_at_random,
        differs=(
            "With neighbours, R's numbers depend on the fits made earlier in the session. "
            "Here every fit is as the first of a session, and is compared with R rewound to that."
        ),
        importance=attrgetter("importance_"),
        staged_by=("committees", "neighbors"),
    ),
}
