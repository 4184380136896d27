"""A study as plain data: steps that an engine runs in order, on one table, in one random stream.

Rows are zero-based positions. A model is fitted on the training rows of the latest split and scored
on its test rows; before any split, all rows serve as both.
"""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, model_validator

from pyref.core.arrays import Floats, Ints
from pyref.core.design import as_numbers
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import require_complete

Number = bool | int | float

TIGHT_TOL = 1e-9
"""A solver is tight at this stopping tolerance or less."""


def tight_name(name: str) -> str:
    """The step under which an engine records a step solved again, as exactly as it can."""
    return f"{name} (tight)"


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Reseed(_Data):
    kind: Literal["reseed"] = "reseed"
    seed: int


class Draw(_Data):
    """One call of the stream, with the arguments of its method. MATLAB's take only `n`."""

    kind: Literal["draw"] = "draw"
    name: str
    function: Literal["runif", "rnorm", "sample", "rand", "randperm"]
    arguments: dict[str, Number | list[float]]


class Partition(_Data):
    """One call of a resampling function of `pyref.caret` on a column."""

    kind: Literal["partition"] = "partition"
    name: str
    function: Literal[
        "create_data_partition",
        "create_folds",
        "create_multi_folds",
        "create_resample",
        "group_k_fold",
    ]
    column: str
    arguments: dict[str, Number] = {}


class Split(_Data):
    """Choose the training rows: the `rows` given, or a share `p`.

    The share is `sample(n, p * n)` in drawn order or, with `stratify_by`, `createDataPartition`.
    """

    kind: Literal["split"] = "split"
    name: str = "split"
    p: float = Field(default=0.8, gt=0, lt=1)
    stratify_by: str | None = None
    rows: list[Annotated[int, Field(ge=0)]] | None = None


class Control(_Data):
    """The arguments of `TrainControl`. Those left as None take the engine's own default."""

    method: str = "boot"
    number: int | None = None
    repeats: int | None = None
    p: float | None = None
    initial_window: int | None = None
    horizon: int | None = None
    fixed_window: bool | None = None
    skip: int | None = None
    search: str | None = None
    index: list[list[int]] | None = None
    index_out: list[list[int]] | None = None
    seeds: list[list[int]] | None = None
    save_predictions: str | None = None
    return_resamp: str | None = None
    summary_function: Literal["weighted_summary"] | None = None
    prediction_bounds: list[bool] | list[float] | None = None
    # caret calls the R function of this name, so it cannot be free text.
    selection_function: Literal["best", "oneSE", "tolerance"] | None = None
    pre_proc_options: dict[str, Number | list[float]] | None = None

    @property
    def has_folds(self) -> bool:
        return self.method not in ("oob", "none")


class Train(_Data):
    """caret's `train`. With the "xy" interface the formula only names the columns."""

    kind: Literal["train"] = "train"
    name: str
    formula: str
    method: str
    interface: Literal["formula", "xy"] = "formula"
    pre_process: list[str] | None = None
    control: Control = Control()
    tune_grid: dict[str, list[Number]] | None = None
    tune_length: int | None = None
    metric: str = "RMSE"
    maximize: bool | None = None
    na_action: Literal["fail", "omit", "pass"] | None = None
    weights: str | None = None
    """The column of case weights, which the formula should leave out."""
    importance: bool = False
    """Also record `varImp`."""
    arguments: dict[str, Number | str] = {}


class Fit(_Data):
    """One model fitted directly, with the tuning that the `Train` step `tuned_by` chose, if any."""

    kind: Literal["fit"] = "fit"
    name: str
    formula: str
    method: str
    arguments: dict[str, Number | str] = {}
    tuned_by: str | None = None


class Equation(_Data):
    """A linear equation with given coefficients, scored as a model is."""

    kind: Literal["equation"] = "equation"
    name: str
    response: str
    intercept: float = 0.0
    coefficients: dict[str, float]


class Stack(_Data):
    """A weighted mean of earlier models.

    Out-of-fold weights need members that are `Train` steps with `save_predictions="final"`.
    """

    kind: Literal["stack"] = "stack"
    name: str
    members: list[str] = Field(min_length=1)
    weighting: Literal["least_squares", "paper"] = "least_squares"
    weights_from: Literal["out_of_fold", "test"] = "out_of_fold"


class Folds(_Data):
    """The arguments of `createFolds`."""

    column: str
    k: int = Field(ge=2)


Transfer = Literal["tansig", "logsig", "purelin"]
Process = Literal["removeconstantrows", "mapminmax", "mapstd"]


class NetworkDesign(_Data):
    """The arguments of `FitNet`. Those left as None take the engine's own default."""

    hidden_sizes: list[int] = [10]
    transfer_fcn: list[Transfer] | None = None
    output_fcn: Transfer | None = None
    input_process: list[Process] | None = None
    output_process: list[Process] | None = None
    divide_fcn: Literal["dividerand", "divideblock", "divideind", "dividetrain"] | None = None
    divide_ratios: tuple[float, float, float] | None = None
    divide_indices: tuple[list[int], list[int], list[int]] | None = None
    epochs: int | None = None
    goal: float | None = None
    min_grad: float | None = None
    max_fail: int | None = None
    mu: float | None = None
    mu_dec: float | None = None
    mu_inc: float | None = None
    mu_max: float | None = None
    initial_weights: list[float] | None = None


class Networks(_Data):
    """`count` trainings of a new `fitnet` in a row, on all rows. NaN is left out of the error.

    An engine records, under these quantities and parts:

    - "rows", "roles": by training and row, 0 for training, 1 validation, 2 test and 3 unused;
    - "start": by training, the starting weights in the order of `getwb`;
    - "steps", "1", "2", ...: for each training, perf, vperf, tperf and mu for each epoch from 0,
      and last the mean squared error of the returned network on all rows.
    """

    kind: Literal["networks"] = "networks"
    name: str
    inputs: list[str] = Field(min_length=1)
    targets: list[str] = Field(min_length=1)
    design: NetworkDesign = NetworkDesign()
    count: int = Field(default=1, ge=1)


class SupportVectors(_Data):
    """The arguments of `SVR`, fitted with no scaling on `training_rows`, or else on all rows.

    An engine records "optimum", "prediction" for all rows of the table, the target's "spread",
    and the "tolerance". The step draws nothing, and ignores any split.
    """

    kind: Literal["support_vectors"] = "support_vectors"
    name: str
    inputs: list[str] = Field(min_length=1)
    target: str
    training_rows: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1)] | None = None
    C: float = Field(gt=0)
    epsilon: float = Field(ge=0)
    kernel: Literal["rbf", "linear", "poly"] = "rbf"
    gamma: float = Field(default=1.0, gt=0)
    degree: int = Field(default=3, ge=1)
    coef0: float = Field(default=0.0, ge=0)
    bias: bool = True
    tol: float = Field(default=TIGHT_TOL, gt=0)

    def data_in(self, table: pd.DataFrame) -> tuple[Floats, Floats, Ints]:
        """The inputs and target of all rows, which must be complete numbers, and those to fit."""
        names = [*self.inputs, self.target]
        for name in names:
            require_choice("column", name, list(table.columns))
        values = np.column_stack([as_numbers(name, table[name]) for name in names])
        require_complete(table[names])
        rows = np.array(self.training_rows or range(len(table)), int)
        if rows.size == 0 or rows.max() >= len(table):
            raise InputError(f"The training rows must be among the table's {len(table)} rows.")
        return values[:, :-1], values[:, -1], rows


InnerStep = Split | Train | Fit | Equation | Stack


class Repeat(_Data):
    """Run `steps` after each seed, and keep only their scores, one for each round.

    With `folds`, each seed cross-validates on the whole table, with one round for each fold.
    """

    kind: Literal["repeat"] = "repeat"
    name: str
    seeds: list[int] = Field(min_length=1)
    folds: Folds | None = None
    steps: list[Annotated[InnerStep, Field(discriminator="kind")]]


Step = Reseed | Draw | Partition | InnerStep | Repeat | Networks | SupportVectors


class Study(_Data):
    """MATLAB's stream is for its draws and networks, and R's for the rest. Both take SVR."""

    seed: int
    stream: Literal["R", "MATLAB"] = "R"
    sample_kind: Literal["Rejection", "Rounding"] = "Rejection"
    steps: list[Annotated[Step, Field(discriminator="kind")]]

    @model_validator(mode="after")
    def _steps_fit_together(self) -> Self:
        _check_names(self.steps, {})
        for step in self.steps:
            is_matlab = isinstance(step, Networks) or getattr(step, "function", "").startswith(
                "rand"
            )
            if isinstance(step, Reseed | SupportVectors):
                continue
            if is_matlab != (self.stream == "MATLAB"):
                raise ValueError(
                    f"the step {step.name!r} does not belong in {self.stream}'s stream"
                )
        return self

    def digest(self) -> str:
        """Identifies the study. Defaults are left out, so that a new option changes no digest."""
        content = json.dumps(self.model_dump(exclude_defaults=True), sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    def formulas(self) -> list[str]:
        nested = (step.steps if isinstance(step, Repeat) else [step] for step in self.steps)
        return [step.formula for steps in nested for step in steps if isinstance(step, Train | Fit)]


def _check_names(steps: Iterable[Step], outer: dict[str, Step]) -> None:
    """A step within a `Repeat` may take an outer step's name. Under folds it sees none of them."""
    earlier, own_names = dict(outer), set()
    for step in steps:
        if isinstance(step, Reseed):
            continue
        if step.name in own_names:
            raise ValueError(f"two steps are named {step.name!r}")
        if isinstance(step, Repeat):
            _check_names(step.steps, {} if step.folds else earlier)
        if isinstance(step, Fit) and step.tuned_by:
            tuner = earlier.get(step.tuned_by)
            if not (isinstance(tuner, Train) and tuner.method == step.method):
                raise ValueError(f"{step.tuned_by!r} is no earlier train step for {step.method}")
        if isinstance(step, Stack):
            _check_members(step, earlier)
        earlier[step.name] = step
        own_names.add(step.name)


def _check_members(stack: Stack, earlier: dict[str, Step]) -> None:
    for name in stack.members:
        member = earlier.get(name)
        if not isinstance(member, Train | Fit | Equation | Stack):
            raise ValueError(f"{stack.name!r} stacks {name!r}, which is no earlier model")
        has_folds = isinstance(member, Train) and member.control.save_predictions == "final"
        if stack.weights_from == "out_of_fold" and not has_folds:
            raise ValueError(f"{name!r} must be a train step with save_predictions='final'")
