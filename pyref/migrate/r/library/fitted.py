"""What a script does with a fitted model: predictions, parts, summaries and importance."""

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Form, Kind, Value
from pyref.migrate.r.library.estimators import CLASSES, needs_training_rows
from pyref.migrate.r.library.resampling import row_sets
from pyref.migrate.r.model_calls import (
    Keywords,
    invoked,
    is_plain,
    mentions,
    na_action,
    passed_on,
    settings,
)
from pyref.migrate.r.registry import fields, function, method
from pyref.migrate.r.row_order import SHUFFLED
from pyref.migrate.r.translator import Translator, described
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression

FINAL_MODEL = kinds.model("fit")
ESTIMATORS = f"fit {CLASSES}"

_COLUMN = ("Earth", "NNet", "KSVM", "GLMNet")
_PREDICT_PLAINLY = ("train", "LinearModel", "RandomForest", "GBM", "RPart", "KNN", "BaggedTrees")
_PREDICTION_TYPES = ("raw", "response", "vector", "link")
_TRAIN_FIELDS = {
    "results": ("x.results", kinds.TABLE),
    "bestTune": ("r.best_tune(x)", kinds.TABLE),
    "finalModel": ("x.final_model", FINAL_MODEL),
    "resample": ("x.resample", kinds.TABLE),
    "pred": ("r.held_out(x)", kinds.TABLE),
    "method": ("x.method", kinds.TEXT),
    "metric": ("x.metric", kinds.TEXT),
    "preProcess": ("x.pre_process", kinds.model("preProcess")),
    "control": ("x", kinds.model("trainControl-of-a-fit")),
}
_PARTS = {
    **dict.fromkeys(("mse", "rsq", "predicted", "oob.times", "train.error", "wts"), kinds.NUMBERS),
    **dict.fromkeys(("fitted.values", "fitted", "residuals", "resid", "fit"), kinds.NUMBERS),
    **dict.fromkeys(("lambda", "dev.ratio"), kinds.NUMBERS),
    **dict.fromkeys(("ntree", "n.trees", "interaction.depth", "shrinkage", "err"), kinds.NUMBER),
    **dict.fromkeys(("mtry", "gcv", "rss", "grsq", "value", "aic", "df.residual"), kinds.NUMBER),
    **dict.fromkeys(("deviance", "null.deviance"), kinds.NUMBER),
    **dict.fromkeys(("coefficients", "coef", "coeff", "variable.importance"), kinds.NAMED_NUMBERS),
    **dict.fromkeys(("importance", "cptable"), kinds.MATRIX),
}
_INFLUENCE = {"var": kinds.TEXTS, "rel.inf": kinds.NUMBERS}
_OVERALL = kinds.table({"Overall": kinds.NUMBERS})


@function("predict", "object, newdata, ..., newx, na.action, type")
def predict(t: Translator, call: Arguments) -> Value:
    model = call.value("object")
    data = call.get("newx") or call.get("newdata")
    name = model.kind.name
    if model.kind.form not in (Form.MODEL, Form.UNKNOWN) and name != "caretList":
        raise UntranslatableError(f"predict() of {described(model.kind)} has no translation")
    keywords = _prediction_settings(t, call, name)
    kind = _prediction_kind(name, data)
    is_safe = name in _PREDICT_PLAINLY and data and is_plain(data.kind)
    if name == "preProcess" and data and data.kind.columns:
        is_safe = all(column.form is Form.VECTOR for column in data.kind.columns.values())
    if data and is_safe and not keywords:
        return Value(expression("model.predict(x)", model=model.code, x=data.code), kind)
    arguments = [model.code, *([data.code] if data else [])]
    return Value(invoked("r.predict", arguments, keywords), kind)


def _prediction_settings(t: Translator, call: Arguments, model: str) -> Keywords:
    keywords = passed_on(t, "predict()", call.dots, ["n.trees", "neighbors", "s", "ncomp"])
    if (wanted := call.constant("type", "link")) not in _PREDICTION_TYPES:
        raise UntranslatableError(f"pyref does not have predictions of the type {wanted!r}")
    if wanted != "link" and model in ("GLM", "fit", ""):
        keywords["type"] = wanted
    if "na.action" in call:
        keywords["na_action"] = na_action(call, "")
    return keywords


def _prediction_kind(model: str, data: Value | None) -> Kind:
    if model == "preProcess":
        form = data.kind.form if data else Form.UNKNOWN
        return {Form.TABLE: kinds.table(None, data.kind.name if data else "")}.get(form, Kind(form))
    if model in _COLUMN or model == "dummyVars":
        return kinds.MATRIX
    if model in ("caretList", "caretStack", "caretEnsemble"):
        return kinds.TABLE
    return kinds.UNKNOWN if model in ("fit", "") else kinds.NUMBERS


@fields("train")
def train_field(t: Translator, fit: Value, name: str) -> Value:
    fitting = [name] if name in _TRAIN_FIELDS else [n for n in _TRAIN_FIELDS if n.startswith(name)]
    if len(fitting) != 1 or (name != fitting[0] and len(name) < 4):
        raise UntranslatableError(f"`${name}` of a result of train() has no translation")
    template, kind = _TRAIN_FIELDS[fitting[0]]
    if kind is FINAL_MODEL and needs_training_rows(t):
        template = "r.final_model(x)"
    code = expression(template, x=fit.code)
    if fitting[0] in SHUFFLED:
        vars(code)["shuffled"] = fitting[0]
    return Value(code, kind)


@fields("trainControl-of-a-fit")
def control_field(t: Translator, fit: Value, name: str) -> Value:
    if name not in ("index", "indexOut"):
        raise UntranslatableError(f"`$control${name}` has no translation")
    return row_sets(expression("x.index" if name == "index" else "x.index_out", x=fit.code))


@fields(ESTIMATORS)
def model_field(t: Translator, model: Value, name: str) -> Value:
    if name not in _PARTS:
        raise UntranslatableError(f"`${name}` of a model has no translation")
    if name.startswith("coef") and model.kind.name in ("LinearModel", "GLM"):
        return Value(expression("x.coefficients_", x=model.code), _PARTS[name])
    kind = kinds.UNKNOWN if name == "rsq" and model.kind.name != "RandomForest" else _PARTS[name]
    return Value(expression("r.model_part(x, name)", x=model.code, name=name), kind)


@function("coef coefficients", "object, s")
def coef(t: Translator, call: Arguments) -> Value:
    model = call.value("object")
    if model.kind.name in ("LinearModel", "GLM", "Earth"):
        return Value(expression("x.coefficients_", x=model.code), kinds.NAMED_NUMBERS)
    is_matrix = "s" in call or model.kind.name == "summary"
    kind = kinds.MATRIX if is_matrix else kinds.UNKNOWN
    return Value(invoked("r.coef", [model.code], settings(call, "s")), kind)


@function("fitted fitted.values residuals resid", "object")
def fitted(t: Translator, call: Arguments) -> Value:
    name = "r.fitted" if call.name.startswith("fitted") else "r.residuals"
    return Value(invoked(name, [call.value("object").code], {}), kinds.NUMBERS)


@function("printcp", "x, digits")
def print_costs(t: Translator, call: Arguments) -> Value:
    call.ignore("digits")
    return t.call("print", model_field(t, call.value("x"), "cptable"))


@function("getTrainPerf", "x")
def train_performance(t: Translator, call: Arguments) -> Value:
    return Value(expression("r.train_performance(x)", x=call.value("x").code), kinds.TABLE)


@method("summary", f"train {ESTIMATORS}", "object, ..., plotit, las, cBars")
def summary(t: Translator, call: Arguments) -> Value:
    call.ignore("plotit", "las", "cBars")
    model = call.value("object")
    if model.kind.name == "LinearModel":
        return Value(expression("x.summary()", x=model.code), kinds.model("summary"))
    kind = kinds.table(_INFLUENCE) if model.kind.name == "GBM" else kinds.model("summary")
    return Value(expression("r.model_summary(x)", x=model.code), kind)


@fields("summary")
def summary_field(t: Translator, found: Value, name: str) -> Value:
    if name in ("r.squared", "adj.r.squared", "sigma"):
        return Value(expression(f"x.{name.replace('.', '_')}", x=found.code), kinds.NUMBER)
    if name in ("coefficients", "coef"):
        return Value(expression("r.coef(x)", x=found.code), kinds.MATRIX)
    raise UntranslatableError(f"`${name}` of a model's summary has no translation")


_PRINT_THEMSELVES = """train trainControl summary preProcess dummyVars linearCombos varImp.train
    resamples summary.resamples diff.resamples caretList caretStack caretEnsemble"""


@method("print", f"{_PRINT_THEMSELVES} {ESTIMATORS}", "x, ..., digits")
def print_model(t: Translator, call: Arguments) -> Value:
    call.ignore("digits")
    model = call.value("x")
    template = "r.model_text(x)" if model.kind.name in ESTIMATORS.split() else "x"
    return Value(expression(f"print({template})", x=model.code), kinds.NULL, is_visible=False)


@function("varImp", "object, useModel, nonpara, scale")
def var_imp(t: Translator, call: Arguments) -> Value:
    model = call.value("object")
    if model.kind.name in ESTIMATORS.split():
        call.ignore("scale")
        return Value(expression("r.model_importance(x)", x=model.code), _OVERALL)
    if model.kind.name != "train":
        raise UntranslatableError(f"varImp() of {described(model.kind)} has no translation")
    name = "r.var_imp" if mentions(t, "importance") else "caret.var_imp"
    code = invoked(name, [model.code], settings(call, "useModel nonpara scale"))
    return Value(code, kinds.model("varImp.train"))


@fields("varImp.train")
def importance_field(t: Translator, found: Value, name: str) -> Value:
    if name != "importance":
        raise UntranslatableError(f"`${name}` of a varImp has no translation")
    return Value(expression("r.importance_table(x)", x=found.code), _OVERALL)


@function("filterVarImp", "x, y, nonpara")
def filter_var_imp(t: Translator, call: Arguments) -> Value:
    data = [call.value("x").code, call.value("y").loose]
    scores = invoked("caret.filter_var_imp", data, settings(call, "nonpara"))
    return Value(expression("x.to_frame('Overall')", x=scores), _OVERALL)


@function("importance", "x, type, class, scale")
def importance(t: Translator, call: Arguments) -> Value:
    code = invoked("r.forest_importance", [call.value("x").code], settings(call, "type scale"))
    return Value(code, kinds.MATRIX)
