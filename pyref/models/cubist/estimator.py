"""The Cubist estimator."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Accepts
from pyref.models.base import Regressor
from pyref.models.cubist import files, program
from pyref.models.single_precision import require_single_precision
from pyref.random import Seed, as_stream

_MOST_NEIGHBOURS = 9


class Cubist(Regressor):
    """R's `cubist`: rules that each hold a linear model, corrected by the nearest training rows.

    Parameters
    ----------
    committees : the number of sets of rules, from 1 to 100.
    neighbors : the training rows that correct a prediction, from 0 to 9.
    unbiased, rules, extrapolation : as in R's `cubistControl`. The last is a percentage.
    random_state : changes no model. One number is drawn, so that a stream moves on as in R.

    Attributes
    ----------
    usage_ : for each column, the percentage of cases whose `Conditions` and `Model` use it.
    importance_ : caret's `varImp`.
    maxd_ : R's `maxd`, the distance beyond which a row is no neighbour.
    model_ : the text of the model file.
    """

    def __init__(
        self,
        *,
        committees: int = 1,
        neighbors: int = 0,
        unbiased: bool = False,
        rules: int = 100,
        extrapolation: float = 100.0,
        random_state: Seed = None,
    ) -> None:
        self.committees = committees
        self.neighbors = neighbors
        self.unbiased = unbiased
        self.rules = rules
        self.extrapolation = extrapolation
        self.random_state = random_state

    @property
    def accepts(self) -> Accepts:
        return Accepts(missing_predictors=True)

    def _fit(self, design: Design, target: Floats) -> None:
        if len(target) < 2:  # the program would look for a second row for ever
            raise InputError("Cubist needs two rows or more, and has 1 sample.")
        if not (isinstance(self.extrapolation, Real) and 0 <= self.extrapolation <= 100):
            raise InputError(f"extrapolation must be from 0 to 100, not {self.extrapolation!r}.")
        require_count("neighbors", self.neighbors, 0, _MOST_NEIGHBOURS)
        require_single_precision("Cubist", design, target)
        data = files.data_file(design, target)
        model, output = program.build(
            files.names_file(design.columns),
            data,
            committees=require_count("committees", self.committees, 1, 100),
            rules=require_count("rules", self.rules, 1, 10**6),
            unbiased=bool(self.unbiased),
            extrapolation=self.extrapolation / 100,
        )
        self.model_: str = model
        self.maxd_: float = files.model_values(model, "maxd")[0].item()
        self._data: str = data
        self._output: str = output
        as_stream(self.random_state).sample(4096, 1)

    def predict(self, X: Any, neighbors: int | None = None) -> Floats:
        """Predict with the model's own number of neighbours, or with another."""
        design = self._encode(X)
        return self.predict_stages(design, [self.neighbors if neighbors is None else neighbors])[0]

    def predict_design(self, design: Design) -> Floats:
        return self.predict_stages(design, [self.neighbors])[0]

    def predict_stages(self, design: Design, neighbors: Sequence[int]) -> Floats:
        """One row of predictions for each number of neighbours."""
        require_single_precision("Cubist", design)
        names, cases = files.names_file(self.columns_), files.data_file(design)
        counts = [require_count("neighbors", n, 0, _MOST_NEIGHBOURS) for n in neighbors]
        models = [files.with_neighbours(self.model_, count, self.maxd_) for count in counts]
        return np.array([program.predict(names, self._data, m, cases, len(design)) for m in models])

    def summary(self) -> str:
        """The rules, as R's `summary` lists them."""
        return files.rules_text(self._output, self.columns_)

    @property
    def usage_(self) -> pd.DataFrame:
        return self._usage(files.usage_table(self._output))

    @property
    def importance_(self) -> pd.Series:
        # Cubist 0.6 loses the last line when it reads the table, so that column scores 0.
        return self._usage(files.usage_table(self._output)[:-1]).mean(axis="columns")

    def _usage(self, listed: Ints) -> pd.DataFrame:
        usage = np.zeros((len(self.columns_), 2))
        usage[listed[:, 2]] = listed[:, :2]
        return pd.DataFrame(usage, [c.name for c in self.columns_], ["Conditions", "Model"])
