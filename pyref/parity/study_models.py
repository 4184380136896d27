"""The models of a study file as steps, checked before any engine sees them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret import TrainControl
from pyref.caret.grids import checked_grid
from pyref.caret.methods import METHODS, require_out_of_bag, require_weights
from pyref.caret.partitions import all_but
from pyref.caret.preprocessing import Recipe
from pyref.core.errors import InputError, require_choice
from pyref.core.formula import Formula
from pyref.core.inputs import Accepts, as_weights, training_data
from pyref.parity.splits import Fold, Splits
from pyref.parity.study_format import ModelSection, Sections
from pyref.protocol import Control, NetworkDesign, Networks, SupportVectors, Train

Model = Train | Networks | SupportVectors

NETWORK, SUPPORT_VECTORS = "fitnet", "svr"

_OPTIONS = {
    NETWORK: [name for name in NetworkDesign.model_fields if name != "divide_indices"],
    SUPPORT_VECTORS: ["C", "epsilon", "kernel", "gamma", "degree", "coef0", "bias", "tol"],
}
_CARET_KEYS = ("preprocess", "dummies", "weights", "grid", "tune_length")


def advice_on_keys() -> dict[str, str]:
    """For names that were written straight under a model."""
    methods = METHODS.values()
    options = [name for names in _OPTIONS.values() for name in names]
    options += [name for method in methods for name in method.free_arguments()]
    tuned = {name for method in methods for name in method.parameters}
    return {
        name: f"Write {f'grid.{name} to tune it, or ' * (name in tuned)}options.{name}."
        for name in options
    } | {name: f"Write grid.{name}." for name in tuned.difference(options)}


@dataclass(frozen=True)
class ModelReader:
    sections: Sections
    table: pd.DataFrame
    splits: Splits
    name: str

    @property
    def model(self) -> ModelSection:
        return self.sections.models[self.name]

    def step(self) -> Model:
        method = self.model.method
        unfit = ("restarts",) * (method != NETWORK) + _CARET_KEYS * (method in _OPTIONS)
        for key in unfit:
            if key in self.model.model_fields_set:
                raise self._mistake(f"Remove it: {method} does not take it.", key)
        if method in _OPTIONS and self.sections.head.preprocess:
            raise self.sections.source.mistake(
                ("preprocess",),
                f"{method} takes no preprocessing. Put this key under each of caret's models.",
            )
        if method == NETWORK:
            return self._networks()
        return self._support_vectors() if method == SUPPORT_VECTORS else self._train()

    def _at(self, *key: str) -> Any:
        return self.sections.source.at("models", self.name, *key)

    def _mistake(self, text: str, *key: str) -> InputError:
        return self.sections.source.mistake(("models", self.name, *key), text)

    def _formula(self, *, allow_missing: bool) -> Formula:
        text, key = self.sections.formula_of(self.name)
        with self.sections.source.at(*key):
            formula = Formula.parse(text, list(self.table))
            training_data(formula, self.table, Accepts(True, True))
        try:
            training_data(formula, self.table, Accepts(allow_missing))
        except InputError as error:
            advice = "drop_incomplete = true under [data] drops them."
            raise self.sections.source.mistake(("data", "file"), f"{error} {advice}") from error
        return formula

    def _options(self, known: list[str]) -> dict[str, Any]:
        """Under their Python names. R's dots serve as well as underscores."""
        options = {}
        for given, value in self.model.options.items():
            name = given.replace(".", "_")
            if given in getattr(METHODS.get(self.model.method), "parameters", ()):
                raise self._mistake(f"It is tuned, so write grid.{given}.", "options", given)
            with self._at("options", given):
                require_choice("option", name, known)
            options[name] = value
        return options

    def _train(self) -> Train:
        model, method, head = self.model, METHODS[self.model.method], self.sections.head
        steps = head.preprocess if model.preprocess is None else model.preprocess
        owner = () if model.preprocess is None else ("models", self.name)
        with self.sections.source.at(*owner, "preprocess"):
            imputes = Recipe.of(steps, {}).imputes
        self._formula(allow_missing=imputes or (method.takes_missing and not model.dummies))
        if model.weights is not None:
            with self._at("weights"):
                require_weights(model.method, method)
                as_weights(self.table[model.weights], len(self.table))
        if self.sections.resampling.method == "oob":
            with self._at("method"):
                require_out_of_bag(model.method, method)
        if model.grid is not None:
            if model.tune_length is not None:
                raise self._mistake("Remove it: the grid gives the candidates.", "tune_length")
            with self._at("grid"):
                checked_grid(method, model.grid)
        options = self._options(method.free_arguments())
        for name, value in options.items():
            if not (isinstance(value, int | float) and np.isfinite(value)):
                raise self._mistake("Give a number, true or false.", "options", name)
        return Train(
            name=self.name,
            formula=self.sections.formula_of(self.name)[0],
            method=model.method,
            interface="formula" if model.dummies else "xy",
            pre_process=steps or None,
            control=self._control(),
            tune_grid=model.grid,
            tune_length=model.tune_length,
            metric=self.sections.resampling.metric,
            weights=model.weights,
            arguments=options,
        )

    def _control(self) -> Control:
        resampling, source, folds = (
            self.sections.resampling,
            self.sections.source,
            self.splits.folds,
        )
        settings = resampling.model_dump(exclude={"metric", "selection"}, exclude_none=True)
        if resampling.selection:
            settings["selection_function"] = resampling.selection
        unfit = ["p"] * (resampling.method != "LGOCV")
        unfit += ["number"] * (resampling.method in ("LOOCV", "timeslice", "oob", "none"))
        for key in unfit:
            if key in settings:
                reason = f"Remove it: the method {resampling.method} does not take it."
                raise source.mistake(("resampling", key), reason)
        with source.at("resampling"):
            TrainControl(**settings)
        if resampling.method == "timeslice" and self.sections.split and self.sections.split.train:
            reason = "timeslice needs the rows in order. Remove [split], or give it a file of rows."
            raise source.mistake(("split", "train"), reason)
        count = (resampling.number or 0) * (resampling.repeats or 1)
        if folds and (resampling.method in ("oob", "none") or count not in (0, len(folds))):
            reason = f"It does not describe the {len(folds)} resamples in the file of splits."
            raise source.mistake(("resampling", "number" if count else "method"), reason)
        return Control(**settings, **_given_folds(folds, len(self.splits.training)))

    def _columns(self) -> tuple[list[str], str]:
        formula = self._formula(allow_missing=False)
        variables = (*formula.variables, formula.response)
        are_plain = all(
            len(variable.tokens) == 1 and self.table[variable.name].dtype == float
            for variable in variables
        )
        if not (are_plain and formula.intercept and all(len(term) == 1 for term in formula.terms)):
            raise self.sections.source.mistake(
                self.sections.formula_of(self.name)[1],
                f"{self.model.method} takes only a sum of numeric columns, such as y ~ a + b.",
            )
        return [formula.variables[term[0]].name for term in formula.terms], formula.response.name

    def _networks(self) -> Networks:
        inputs, target = self._columns()
        options = self._options(_OPTIONS[NETWORK])
        for name in ("hidden_sizes", "transfer_fcn", "input_process", "output_process"):
            if not isinstance(options.get(name, []), list):
                options[name] = [options[name]]
        if self.splits.holds_rows_out:
            for name in {"divide_fcn", "divide_ratios"}.intersection(options):
                raise self._mistake("Remove it: [split] divides the rows.", "options", name)
            sets = self.splits.training, self.splits.validation, self.splits.test
            options |= {"divide_fcn": "divideind", "divide_indices": [s.tolist() for s in sets]}
        design = self.sections.source.read(NetworkDesign, options, "models", self.name, "options")
        return Networks(
            name=self.name,
            inputs=inputs,
            targets=[target],
            design=design,
            count=self.model.restarts,
        )

    def _support_vectors(self) -> SupportVectors:
        inputs, target = self._columns()
        if not self.splits.test.size:
            raise self._mistake("svr is scored on test rows only. Add [split], with train = 0.8.")
        rows = self.splits.training.tolist()
        fields = {"name": self.name, "inputs": inputs, "target": target, "training_rows": rows}
        fields |= {"C": 1.0, "epsilon": 0.1} | self._options(_OPTIONS[SUPPORT_VECTORS])
        return self.sections.source.read(SupportVectors, fields, "models", self.name, "options")


def _given_folds(folds: tuple[Fold, ...], n_training: int) -> dict[str, Any]:
    """`index` for a `Control`, with `index_out` if it is not just the other rows."""
    if not folds:
        return {}
    index = {"index": [fold.training.tolist() for fold in folds]}
    if all(np.array_equal(fold.held_out, all_but(fold.training, n_training)) for fold in folds):
        return index
    return index | {"index_out": [fold.held_out.tolist() for fold in folds]}
