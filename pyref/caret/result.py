"""What `train` returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.control import TrainControl
from pyref.caret.methods import Method
from pyref.caret.preprocessing import Preprocessor
from pyref.caret.resampling import Resample
from pyref.core.arrays import Floats, Ints
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.inputs import Encoder


@dataclass(frozen=True, repr=False, eq=False)
class TrainResult:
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
    """By resample and fit."""
    encoder: Encoder
    design: Design
    """The training rows, with a formula's factors expanded, before preprocessing."""
    target: Floats
    pre_process: Preprocessor | None = None
    """Learned from all rows, and applied by `predict`."""

    @property
    def index(self) -> dict[str, Ints]:
        """Each resample's training rows, ready for another `TrainControl`."""
        return {resample.name: resample.training for resample in self.resamples}

    @property
    def index_out(self) -> dict[str, Ints]:
        return {resample.name: resample.held_out for resample in self.resamples}

    def predict(self, data: Any) -> Floats:
        """One prediction for each row. A row that R would drop as incomplete gets NaN."""
        design = self.encoder.encode(data, allow_missing=True)
        if self.final_model.accepts.missing_predictors and self.encoder.formula is None:
            return self._predict_design(design)
        complete = ~np.isnan(design.values).any(axis=1)
        predictions = np.full(len(design), np.nan)
        usable = as_trained(design.take(complete), self.encoder)
        predictions[complete] = self._predict_design(usable)
        return predictions

    def _predict_design(self, design: Design) -> Floats:
        prepared = self.pre_process.apply(design) if self.pre_process else design
        return self.final_model.predict_design(prepared)

    def __repr__(self) -> str:
        chosen = ", ".join(f"{name} = {value}" for name, value in self.best_tune.items())
        heading = f"{self.record.label}, {len(self.final_model.columns_)} predictor(s)"
        if self.pre_process:
            heading += f"\nPre-processing: {', '.join(self.pre_process.method)}"
        if self.control.method == "none":
            return f"{heading}\nNo resampling: {chosen}"
        return (
            f"{heading}\nResampling: {self.control.method}, {len(self.resamples)} resample(s)\n\n"
            f"{self.results.to_string(index=False, max_rows=40)}\n\n"
            f"Chosen by {self.metric} ({self.control.selection_function}): {chosen}"
        )


def as_trained(design: Design, encoder: Encoder) -> Design:
    """With a formula, caret expands factors and interactions before any model sees them."""
    formula = encoder.formula
    return model_matrix(design, formula.terms, formula.intercept) if formula else design
