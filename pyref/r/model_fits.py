"""Fitting and predicting with R's defaults for missing values and for text."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from pyref import caret, models, r
from pyref.caret.dummies import DummyVars
from pyref.core.arithmetic import r_mean
from pyref.core.arrays import Floats
from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.formula import Formula
from pyref.core.inputs import as_series, as_table, as_target, is_formula, require_complete
from pyref.models.base import Regressor
from pyref.models.glm.families import FAMILIES, LINKS
from pyref.random import RRandom
from pyref.random.r import INTEGER_MAX

__all__ = [
    "final_model",
    "fit",
    "fitted",
    "formula_variable",
    "predict",
    "reformulate",
    "residuals",
    "seed_drawn_first",
    "setting",
    "without_text",
]

_Model = TypeVar("_Model", bound=Regressor)
_GIVE_NA = (models.LinearModel, models.GLM, models.RandomForest, models.NNet, models.AvNNet)


class _Training(NamedTuple):
    table: pd.DataFrame
    target: Floats
    weights: Any
    coded: list[str]
    """The text columns that a forest took as numbers."""


# Kept beside the models, so that saving one does not save its rows.
_TRAINED_ON: WeakKeyDictionary[Regressor, _Training] = WeakKeyDictionary()


def setting(value: Any) -> Any:
    """A model's argument: a vector of one element is that element."""
    if value is None or np.isscalar(value):
        return value
    flat = np.ravel(value)
    return flat.tolist()[0] if flat.size == 1 else flat


def reformulate(terms: Any, response: Any = None) -> str:
    return f"{setting(response) or ''} ~ {' + '.join(np.ravel(terms))}".lstrip()


def formula_variable(values: Any) -> Any:
    """One of the script's variables as a column, without its names."""
    return as_series(values, "A formula's variable").array


def fit(
    model: _Model,
    x: Any,
    y: Any,
    weights: Any = None,
    *,
    na_action: str = "fail",
    guesses_loss: bool = False,
) -> _Model:
    """`model.fit(x, y)`, after which `fitted` and `residuals` work.

    With a formula, `na_action` may "omit" the rows that have a gap, or with "rpart" those that
    have no target; "roughfix" fills them. `guesses_loss` is for `gbm` with no distribution.
    """
    table = as_table(y if is_formula(x) else x)
    if is_formula(x):
        formula = Formula.parse(x, list(table.columns))
        table = _roughly_fixed(table, formula) if na_action == "roughfix" else table
        predictors, target = formula.frame(table), formula.response.evaluate(table)
        kept = target.notna().to_numpy() | (na_action not in ("omit", "rpart"))
        if na_action == "omit":
            kept = kept & predictors.notna().all(axis="columns").to_numpy()
        elif na_action == "fail":
            require_complete(predictors)
        table, target = table[kept], target[kept]
        weights = None if weights is None else np.asarray(weights)[kept]
    else:
        predictors, target = table, as_series(y, "y")
    if guesses_loss and target.nunique() == 2:
        raise InputError(
            "gbm takes a target of two values for classes. pyref does regression only."
        )
    coded = _text_columns(predictors) if isinstance(model, models.RandomForest) else []
    given = _coded(table, coded)
    data = (x, given) if is_formula(x) else (given, target)
    model.fit(*data, *([] if weights is None else [weights]))
    _TRAINED_ON[model] = _Training(table, as_target(target, len(table)), weights, coded)
    return model


def final_model(fit: caret.TrainResult) -> Any:
    """`fit.final_model`, on which `fitted` and `residuals` work."""
    design = fit.pre_process.apply(fit.design) if fit.pre_process else fit.design
    model = copy(fit.final_model)
    if not any(column.levels for column in design.columns):
        table = pd.DataFrame(design.values, columns=design.names)
        _TRAINED_ON[model] = _Training(table, fit.target, fit.weights, [])
    return model


def _roughly_fixed(table: pd.DataFrame, formula: Formula) -> pd.DataFrame:
    """`na.roughfix`, as far as it fills numbers with their median."""
    for variable in (formula.response, *formula.variables):
        if (values := variable.evaluate(table)).isna().any():
            if values.dtype.kind != "f" or variable.sources != [variable.name]:
                raise InputError(f"pyref has na.roughfix for plain numbers only: {variable.name}.")
            ordered = np.sort(values.dropna())
            median = r_mean(ordered[[(len(ordered) - 1) // 2, len(ordered) // 2]])
            table = table.fillna({variable.name: median})
    return table


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [
        name
        for name, values in table.items()
        if values.dtype != "category" and pd.api.types.infer_dtype(values) == "string"
    ]


def _coded(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """randomForest takes text for its rank among the values of the table at hand."""
    codes = {name: Column.describing(name, table[name]).encode(table[name]) for name in names}
    return table.assign(**codes) if codes else table


def without_text(x: Any, method: str) -> Any:
    """Predictors for `train`, in which a forest must find no text."""
    if method in ("rf", "parRF") and (names := _text_columns(as_table(x))):
        raise InputError(
            f"R's forest would number the text in {names[0]!r} anew in each resample. "
            "Make it a factor."
        )
    return x


def _training(model: Any) -> _Training:
    if model not in _TRAINED_ON:
        raise InputError(f"This {type(model).__name__} does not hold its training rows.")
    return _TRAINED_ON[model]


def predict(model: Any, newdata: Any = None, **settings: Any) -> Any:
    """R's `predict`. A fit by `train` with a formula leaves out the rows that have a gap."""
    if isinstance(model, caret.TrainResult):
        return _by_train(model, newdata, **_only(settings, "na_action"))
    if isinstance(model, Regressor):
        predicted = _by_estimator(model, newdata, settings)
        return _as_column(model, predicted)
    _only(settings)
    if isinstance(model, caret.Preprocessor):
        return _prepared(model, newdata)
    if isinstance(model, DummyVars):
        return r.as_matrix(model.predict(newdata))
    if isinstance(model, caret.CaretList):
        return model.predict(newdata).reset_index(drop=True)
    if isinstance(model, caret.CaretStack):
        return pd.DataFrame({"pred": model.predict(newdata)})
    if isinstance(model, Mapping):
        return {name: predict(each, newdata) for name, each in model.items()}
    raise InputError(f"pyref cannot predict from a {type(model).__name__}.")


def _turned_factors(columns: Iterable[Column], table: Any) -> list[str]:
    """The columns that were numbers in training, and are factors now."""
    factors = table.select_dtypes("category") if isinstance(table, pd.DataFrame) else ()
    return [each.name for each in columns if each.kind == "number" and each.name in factors]


def _prepared(steps: caret.Preprocessor, table: Any) -> Any:
    """R never looks at a column that got no power, so it may have become a factor."""
    names = _turned_factors(steps.encoder.columns, table)
    if not names or not {"BoxCox", "YeoJohnson"}.issuperset(steps.method):
        return steps.predict(table)
    names = [
        n for n in names if not any(n in each.dropna().index for each in steps.learned.values())
    ]
    prepared = steps.predict(table.assign(**dict.fromkeys(names, 0.0)))
    return prepared.assign(**{name: table[name].array for name in names})


def _only(settings: dict[str, Any], *known: str) -> dict[str, Any]:
    if settings.get("type") in ("raw", "response", "vector", "link"):
        settings = {name: value for name, value in settings.items() if name != "type"}
    if unknown := [name for name in settings if name not in known]:
        raise InputError(f"pyref cannot predict from this model with the argument {unknown[0]}.")
    return settings


def _by_train(model: caret.TrainResult, newdata: Any, na_action: str = "omit") -> Floats:
    if newdata is None:
        if model.control.method == "oob" or len(model.omitted):
            raise InputError("This fit needs the rows to predict.")
        return model.predict_design(model.design)
    complete = model.encoder.encode(newdata, allow_missing=True).is_complete
    if model.encoder.formula and na_action == "omit":
        return model.predict(as_table(newdata)[complete])
    predicted = model.predict(newdata)
    if np.isnan(predicted[~complete]).any():
        raise InputError("This fit cannot predict rows with missing values. Drop or fill them.")
    return predicted


def _by_estimator(model: Any, newdata: Any, settings: dict[str, Any]) -> Floats:
    if isinstance(model, models.GLM) and settings.get("type", "link") == "link":
        link = LINKS[model.link or FAMILIES[model.family].link]
        return link.forward(_by_estimator(model, newdata, settings | {"type": "response"}))
    if newdata is None and isinstance(model, models.RandomForest | models.BaggedTrees):
        _only(settings)
        return model.oob_prediction_
    table = _training(model).table if newdata is None else newdata
    if isinstance(model, models.GBM):
        n_trees = _only(settings, "n_trees").get("n_trees", model.n_trees)
        return model.predict(table, min(n_trees, model.n_trees))
    if isinstance(model, models.Cubist):
        if names := _turned_factors(model.columns_, table):  # it is given its rows as text
            table = table.astype(dict.fromkeys(names, float))
        return model.predict(table, _only(settings, "neighbors").get("neighbors", 0))
    if isinstance(model, models.GLMNet):
        return _at_penalty(model, table, _only(settings, "s").get("s"))
    if isinstance(model, models.PLS | models.PCR):
        return _with_components(model, table, _only(settings, "ncomp").get("ncomp"))
    if isinstance(model, models.ENet | models.XGBoost):
        raise InputError(f"Predict from the result of train, not from its {type(model).__name__}.")
    _only(settings)
    table = _coded(table, _TRAINED_ON[model].coded) if model in _TRAINED_ON else table
    encoder = getattr(model, "encoder_", None)
    if not (isinstance(model, _GIVE_NA) and encoder and encoder.formula):
        return model.predict(table)
    design = encoder.encode(table, allow_missing=True)
    predicted = np.full(len(design), np.nan)
    predicted[design.is_complete] = model.predict_design(design.take(design.is_complete))
    return predicted


def _at_penalty(model: models.GLMNet, table: Any, s: Any) -> Floats:
    if not np.isscalar(s):
        raise InputError("pyref predicts from glmnet at one penalty, given as s.")
    coefficients = model.coefficients_at(s).to_numpy()  # type: ignore[arg-type]
    return np.asarray(table, float) @ coefficients[1:] + coefficients[0]


def _with_components(model: Any, table: Any, ncomp: Any) -> Floats:
    if not np.isscalar(ncomp) or not hasattr(model, "encoder_"):
        raise InputError("pyref predicts from plsr and pcr with one number of components, ncomp.")
    return model.predict_stages(model.encoder_.encode(table, allow_missing=False), [ncomp])[0]


def _as_column(model: Any, values: Floats) -> Any:
    """These packages give a matrix of one column."""
    if isinstance(model, models.Earth):
        formula = getattr(model, "encoder_", None) and model.encoder_.formula
        return r.as_matrix(pd.DataFrame({formula.response.name if formula else "y": values}))
    is_column = isinstance(model, models.NNet | models.KSVM | models.GLMNet)
    return r.as_matrix(values[:, None]) if is_column else values


def fitted(model: Any) -> Floats:
    if isinstance(model, caret.TrainResult):
        _require_plain_final_model(model)
        return _by_train(model, None)
    if not isinstance(model, models.LinearModel | models.GLM | models.Earth | models.NNet):
        raise InputError(f"pyref has no fitted values for a {type(model).__name__}.")
    return _by_estimator(model, None, {"type": "response"})


def residuals(model: Any) -> Floats:
    is_tuned = isinstance(model, caret.TrainResult)
    inner, rows = (model.final_model, model) if is_tuned else (model, _training(model))
    if isinstance(inner, models.GLM):
        is_plain = inner.family == "gaussian" and inner.link in (None, "identity")
        if not is_plain or rows.weights is not None:
            raise InputError("pyref has glm's residuals only where they are those of lm.")
    return rows.target - fitted(model)


def _require_plain_final_model(model: caret.TrainResult) -> None:
    """caret asks the final model first, and some of them answer in their own way."""
    is_plain = not model.method.startswith(("pls", "pcr", "svm", "xgb"))
    if (formula := model.encoder.formula) and model.method not in ("lm", "glm"):
        is_plain &= formula.response.sources == [formula.response.name]
    if not is_plain or model.control.prediction_bounds is not None:
        raise InputError(f"pyref has no fitted values for {model.method}. Use predict.")


class _Rewound(RRandom):
    """Gives one draw from the past, and then carries on as the script's stream."""

    def __init__(self, stream: RRandom) -> None:
        self.sample_kind, self.state = stream.sample_kind, stream.state.copy()
        self._stream, self._has_caught_up = stream, False

    def with_seed(self, seed: int) -> RRandom:
        if not self._has_caught_up:
            self.state, self._has_caught_up = self._stream.state, True
        return super().with_seed(seed)

    def set_seed(self, seed: int) -> None:
        self._stream.set_seed(seed)
        self.state = self._stream.state


def seed_drawn_first(rng: RRandom) -> RRandom:
    """A stream for `train`, which in R draws its first seed before its later arguments draw."""
    rewound = _Rewound(rng)
    rng.sample(INTEGER_MAX, 1)
    return rewound
