"""The Python engine's steps in R's stream."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref import caret
from pyref.caret.methods import find_method
from pyref.caret.partitions import all_but
from pyref.caret.summaries import weighted_summary
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column
from pyref.core.errors import InputError, require_choice
from pyref.core.expressions import Variable, as_factor, linear_combination
from pyref.core.formula import Formula
from pyref.core.inputs import as_target
from pyref.core.metrics import CARET_METRICS, r2
from pyref.models.stacking import WEIGHTINGS
from pyref.parity.descriptions import Description, describe, describe_folds
from pyref.parity.descriptions.tuning import describe_importance
from pyref.parity.support_vectors import describe_optimum
from pyref.protocol import (
    Draw,
    Equation,
    Fit,
    Folds,
    Key,
    Partition,
    Repeat,
    Reseed,
    Results,
    Split,
    Stack,
    Step,
    Study,
    SupportVectors,
    Train,
)
from pyref.protocol.engine import StepProgress
from pyref.protocol.solves import plan_solves
from pyref.random import RRandom


def run_steps(
    study: Study, table: pd.DataFrame, results: Results, n_jobs: int, progress: StepProgress | None
) -> None:
    # Text takes its levels from the whole table, before any split, as a factor in R has them.
    texts = [
        name
        for name, values in table.items()
        if values.dtype != "category" and Column.describing(name, values).levels
    ]
    table = table.assign(**{name: as_factor(table[name]) for name in texts})
    run = _Run(
        table, table, table, RRandom(study.seed, study.sample_kind), results, n_jobs, progress
    )
    for step in study.steps:
        run.perform(step)


def training_rows(step: Split, table: pd.DataFrame, rng: RRandom) -> Ints:
    n_rows = len(table)
    if step.rows is not None:
        rows = np.array(step.rows, int)
    elif step.stratify_by is None:
        rows = rng.sample_positions(n_rows, step.p * n_rows)
    else:
        outcome = Variable.column(step.stratify_by).evaluate(table)
        rows = caret.create_data_partition(outcome, p=step.p, rng=rng)
    if not 0 < len(set(rows.tolist())) < n_rows or rows.max() >= n_rows:
        raise InputError(f"The training rows must be some, but not all, of the {n_rows} rows.")
    return rows


class _Predictions(NamedTuple):
    predicted: Floats
    observed: Floats


@dataclass
class _Model:
    """What later steps may use of a model."""

    response: Variable
    test: _Predictions
    out_of_fold: _Predictions | None = None
    tuning: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Run:
    """The state that one step leaves for the next."""

    table: pd.DataFrame
    training: pd.DataFrame
    test: pd.DataFrame
    rng: RRandom
    results: Results
    n_jobs: int
    progress: StepProgress | None
    is_inner: bool = False
    """Within a `Repeat`, only scores are kept and no progress is shown."""
    models: dict[str, _Model] = field(default_factory=dict)
    tolerances: dict[str, float] = field(default_factory=dict)

    def perform(self, step: Step) -> None:
        for each, tol, is_twin in plan_solves(step, self.tolerances):
            run = replace(self, rng=deepcopy(self.rng)) if is_twin else self
            run._perform_once(each, tol)

    def _perform_once(self, step: Step, tol: float | None) -> None:
        if isinstance(step, Reseed):
            self.rng.set_seed(step.seed)
            return
        self._report(step.name, 0.0)
        try:
            description = getattr(self, f"_{step.kind}")(step)
        except InputError as error:
            raise InputError(f"Step {step.name!r}: {error}") from error
        if tol is not None:
            description["tolerance"] = {"": tol}
        for quantity, parts in (description | {"stream": {"": self.rng.random_seed}}).items():
            if not self.is_inner or quantity in ("tolerance", "spread", "metric"):
                for part, values in parts.items():
                    self.results.add(Key(step.name, quantity, part), values)

    def _report(self, name: str, share: float) -> None:
        if self.progress and not self.is_inner:
            self.progress(name, share)

    def _draw(self, step: Draw) -> Description:
        return {"draws": {"": getattr(self.rng, step.function)(**step.arguments)}}

    def _partition(self, step: Partition) -> Description:
        outcome = Variable.column(step.column).evaluate(self.training)
        folds = getattr(caret, step.function)(outcome, **step.arguments, rng=self.rng)
        return {"folds": describe_folds(folds if isinstance(folds, dict) else {"Resample1": folds})}

    def _split(self, step: Split) -> Description:
        rows, n_rows = training_rows(step, self.table, self.rng), len(self.table)
        self.training, self.test = self.table.iloc[rows], self.table.iloc[all_but(rows, n_rows)]
        return {"rows": {"": rows}}

    def _train(self, step: Train) -> Description:
        formula = Formula.parse(step.formula, list(self.table.columns))
        observed, is_xy = formula.response.evaluate(self.training), step.interface == "xy"
        control = step.control.model_dump(exclude_none=True)
        if step.control.summary_function:
            control["summary_function"] = weighted_summary
        fit = caret.train(
            formula.frame(self.training) if is_xy else step.formula,
            observed if is_xy else self.training,
            step.method,
            pre_process=step.pre_process,
            metric=step.metric,
            maximize=step.maximize,
            na_action=step.na_action,
            weights=step.weights and Variable.column(step.weights).evaluate(self.training),
            control=caret.TrainControl(**control),
            tune_grid=step.tune_grid,
            tune_length=step.tune_length,
            rng=self.rng,
            n_jobs=self.n_jobs,
            progress=partial(self._report, step.name),
            **dict[str, Any](step.arguments),
        )
        predicted = fit.predict(formula.frame(self.test) if is_xy else self.test)
        description = self._scored(step.name, predicted, formula.response, fit)
        if step.importance:
            importance = describe_importance(fit, scale=False, data=self.training)
            description.setdefault("statistics", {})["varImp"] = importance
        self.models[step.name].tuning = fit.best_tune
        if fit.pred is not None:
            by_row = fit.pred.groupby("rowIndex")["pred"].agg(lambda row: row.to_numpy().mean())
            self.models[step.name].out_of_fold = _Predictions(
                by_row.reindex(range(len(fit.target))).to_numpy(), fit.target
            )
        return description

    def _fit(self, step: Fit) -> Description:
        method = find_method(step.method)
        for name in step.arguments:
            require_choice("argument", name, method.estimator().get_params())
        tuning = self.models[step.tuned_by].tuning if step.tuned_by else {}
        model = method.build(tuning, step.arguments, self.rng).fit(step.formula, self.training)
        return self._scored(
            step.name, model.predict(self.test), model.encoder_.formula.response, model
        )

    def _support_vectors(self, step: SupportVectors) -> Description:
        return describe_optimum(step, self.table)

    def _equation(self, step: Equation) -> Description:
        predicted = linear_combination(self.test, step.intercept, step.coefficients)
        return self._scored(step.name, predicted, Variable.column(step.response))

    def _stack(self, step: Stack) -> Description:
        def gathered(source: str) -> _Predictions:
            members = [getattr(self.models[member], source) for member in step.members]
            if not all(np.array_equal(m.observed, members[0].observed) for m in members):
                raise InputError("The members of a stack must share their rows and their target.")
            return _Predictions(np.array([m.predicted for m in members]), members[0].observed)

        predicted, observed = gathered(step.weights_from)
        usable = ~np.isnan(predicted).any(axis=0)
        if not usable.any():
            raise InputError("No row has a prediction from every member.")
        weights = WEIGHTINGS[step.weighting](predicted[:, usable], observed[usable])
        predicted = weights @ gathered("test").predicted
        scores = self._scored(step.name, predicted, self.models[step.members[0]].response)
        return {"shares": {"weights": weights}} | scores

    def _repeat(self, step: Repeat) -> Description:
        rounds = []
        for done, seed in enumerate(step.seeds, start=1):
            self.rng.set_seed(seed)
            for training, test in self._rounds(step.folds):
                scores = replace(self.results, records={})
                inner = replace(self, training=training, test=test, results=scores, is_inner=True)
                inner.models, inner.tolerances = dict(self.models), dict(self.tolerances)
                for inner_step in step.steps:
                    inner.perform(inner_step)
                rounds.append(scores)
            self._report(step.name, done / len(step.seeds))
        for key in rounds[0].records:
            by_round = [scores.number(*key) for scores in rounds]
            self.results.add(key._replace(step=f"{step.name}: {key.step}"), by_round)
        return {}

    def _rounds(self, folds: Folds | None) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        if folds is None:
            yield self.training, self.test
            return
        outcome = Variable.column(folds.column).evaluate(self.table)
        for rows in caret.create_folds(outcome, folds.k, rng=self.rng).values():
            yield self.table.iloc[all_but(rows, len(outcome))], self.table.iloc[rows]

    def _scored(
        self, name: str, predicted: Floats, response: Variable, model: Any = None
    ) -> Description:
        observed = as_target(response.evaluate(self.test), len(predicted))
        self.models[name] = _Model(response, _Predictions(predicted, observed))
        metrics = CARET_METRICS | {"R2": r2}
        return ({} if model is None or self.is_inner else describe(model)) | {
            "spread": {"": response.evaluate(self.table).std()},
            "prediction": {"": predicted},
            "metric": {label: metric(predicted, observed) for label, metric in metrics.items()},
        }
