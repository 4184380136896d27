"""What `train` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyref.caret.control import TrainControl
from pyref.caret.display import Block, Shown
from pyref.caret.evaluation import predictions_of
from pyref.caret.methods import METHODS, Method
from pyref.caret.plotting import plot_tuning
from pyref.caret.preprocessing import Preprocessor
from pyref.caret.printing import train_blocks
from pyref.caret.resampling import Resample
from pyref.core.arrays import Floats, Ints
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.inputs import Encoder

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class TrainResult(Shown):
    """A tuned model. The tables keep caret's column names."""

    method: str
    record: Method
    metric: str
    maximize: bool
    control: TrainControl
    results: pd.DataFrame
    best_tune: dict[str, Any]
    final_model: Any
    resample: pd.DataFrame | None
    pred: pd.DataFrame | None
    """The held-out predictions, if saved. `rowIndex` is zero-based."""
    resamples: list[Resample]
    seeds: Ints
    """By resample and fit. For boot632 and oob, the first row is for the fits to all rows."""
    encoder: Encoder
    design: Design
    """The training rows, with a formula's factors expanded, before preprocessing."""
    target: Floats
    pre_process: Preprocessor | None = None
    """Learned from all rows, and applied by `predict`."""
    weights: Floats | None = None
    na_action: str = "fail"
    omitted: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The rows that "omit" dropped. All other positions count the rows that were left."""

    @property
    def predictors(self) -> list[str]:
        """Their names, before a formula expands them."""
        return [column.name for column in self.encoder.columns]

    @property
    def index(self) -> dict[str, Ints]:
        """Each resample's training rows, ready for another `TrainControl`."""
        return {resample.name: resample.training for resample in self.resamples}

    @property
    def index_out(self) -> dict[str, Ints]:
        return {resample.name: resample.held_out for resample in self.resamples}

    def predict(self, data: Any) -> Floats:
        """One prediction for each row. A row with a gap that nothing fills or takes gets NaN."""
        design = self.encoder.encode(data, allow_missing=True)
        if self.encoder.formula is None or self.na_action == "pass":
            return self.predict_design(as_trained(design, self.encoder))
        predictions, complete = np.full(len(design), np.nan), design.is_complete
        predictions[complete] = self.predict_design(as_trained(design.take(complete), self.encoder))
        return predictions

    def predict_design(self, design: Design) -> Floats:
        """From rows as `design` holds them."""
        prepared = self.pre_process.apply(design) if self.pre_process else design
        bounds = self.control.bounds_for(self.target)
        return np.clip(predictions_of(self.final_model, prepared)[0], *bounds)

    def __getstate__(self) -> dict[str, Any]:
        """A registered record is pickled by its name, since it may hold local functions."""
        is_registered = self.record is METHODS.get(self.method)
        return vars(self) | {"record": None if is_registered else self.record}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, record=state.get("record") or METHODS[state["method"]])

    def plot(self, metric: str | None = None) -> "Figure":
        """Each candidate's score, as caret's `plot` shows it."""
        return plot_tuning(self, metric)

    def _blocks(self) -> list[Block]:
        return train_blocks(self)


def as_trained(design: Design, encoder: Encoder) -> Design:
    """With a formula, caret expands factors and interactions before any model sees them."""
    formula = encoder.formula
    return model_matrix(design, formula.terms, formula.intercept) if formula else design
