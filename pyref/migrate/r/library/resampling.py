"""caret's functions that split rows, screen columns and prepare predictors."""

import ast

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Form, Kind, Value
from pyref.migrate.r.library.formulas import formula_of
from pyref.migrate.r.library.training import PREPROCESSING_OPTIONS, preprocessing_steps
from pyref.migrate.r.model_calls import function_name, invoked, refuse_draws, settings
from pyref.migrate.r.registry import fields, function
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression

_ROW_NUMBERS = kinds.POSITIONS.but(is_zero_based=False)
ROW_SETS = kinds.LIST.but(item=_ROW_NUMBERS)
_METRICS = {"freqRatio": kinds.NUMBERS, "percentUnique": kinds.NUMBERS}
_METRICS |= {"zeroVar": kinds.MASK, "nzv": kinds.MASK}


def row_sets(positions: ast.expr) -> Value:
    return Value(expression("r.rows_from_one(x)", x=positions), ROW_SETS)


def _drawn(t: Translator, call: Arguments, function: str, first: str, others: str) -> ast.expr:
    refuse_draws(t, call)
    keywords = settings(call, others) | {"rng": t.rng}
    return invoked(f"caret.{function}", [call.value(first).loose], keywords)


@function("createDataPartition", "y, times, p, list, groups", draws=True)
def create_data_partition(t: Translator, call: Arguments) -> Value:
    is_one, is_list = call.constant("times", 1) == 1, call.constant("list", True)
    others = "p groups" if is_one else "times p groups"
    rows = _drawn(t, call, "create_data_partition", "y", others)
    if not is_one:
        return _sets_or_matrix(rows, is_list)
    if is_list:
        code = expression("{'Resample1': rows + 1}", rows=rows)
        return Value(code, ROW_SETS.but(columns={"Resample1": _ROW_NUMBERS}))
    return Value(rows, kinds.POSITIONS)


def _sets_or_matrix(positions: ast.expr, is_list: bool) -> Value:
    if is_list:
        return row_sets(positions)
    return Value(expression("r.as_matrix(pd.DataFrame(x) + 1)", x=positions), kinds.MATRIX)


@function("createResample", "y, times, list", draws=True)
def create_resample(t: Translator, call: Arguments) -> Value:
    rows = _drawn(t, call, "create_resample", "y", "times")
    return _sets_or_matrix(rows, call.constant("list", True))


@function("createFolds", "y, k, list, returnTrain", draws=True)
def create_folds(t: Translator, call: Arguments) -> Value:
    if call.constant("list", True):
        return row_sets(_drawn(t, call, "create_folds", "y", "k returnTrain"))
    call.ignore("returnTrain")
    folds = _drawn(t, call, "create_folds", "y", "k")
    return Value(expression("r.fold_numbers(x)", x=folds), _ROW_NUMBERS)


@function("createMultiFolds", "y, k, times", draws=True)
def create_multi_folds(t: Translator, call: Arguments) -> Value:
    return row_sets(_drawn(t, call, "create_multi_folds", "y", "k times"))


@function("groupKFold", "group, k", draws=True)
def group_k_fold(t: Translator, call: Arguments) -> Value:
    return row_sets(_drawn(t, call, "group_k_fold", "group", "k"))


@function("createTimeSlices", "y, initialWindow, horizon, fixedWindow, skip")
def create_time_slices(t: Translator, call: Arguments) -> Value:
    keywords = settings(call, "initialWindow horizon fixedWindow skip")
    slices = invoked("caret.create_time_slices", [call.value("y").loose], keywords)
    code = expression("dict(zip(('train', 'test'), map(r.rows_from_one, x)))", x=slices)
    parts = {"train": ROW_SETS, "test": ROW_SETS}
    return Value(code, kinds.LIST.but(columns=parts, item=ROW_SETS))


@function(
    "preProcess",
    """x, method, thresh, pcaComp, na.remove, k, knnSummary, outcome, fudge, numUnique, verbose,
    freqCut, uniqueCut, cutoff, rangeBounds""",
)
def pre_process(t: Translator, call: Arguments) -> Value:
    call.ignore("verbose")
    if not call.constant("na.remove", True):
        raise UntranslatableError("pyref does not have `na.remove = FALSE`")
    steps = [preprocessing_steps(call.value("method"))] if "method" in call else []
    keywords = settings(call, PREPROCESSING_OPTIONS)
    if "knnSummary" in call:
        keywords["knn_summary"] = function_name(call.node("knnSummary"))
    x = call.value("x")
    if x.kind.form is Form.MATRIX and steps and "YeoJohnson" in ast.unparse(steps[0]):
        raise UntranslatableError("caret skips YeoJohnson for a matrix; pass a data frame")
    return Value(
        invoked("caret.pre_process", [x.code, *steps], keywords), kinds.model("preProcess")
    )


@fields("preProcess")
def learned(t: Translator, steps: Value, name: str) -> Value:
    if name not in ("mean", "std", "median"):
        raise UntranslatableError(f"`${name}` of a preProcess has no translation")
    return Value(expression("x.learned[name]", x=steps.code, name=name), kinds.NAMED_NUMBERS)


@function("dummyVars", "formula, data, sep, levelsOnly, fullRank")
def dummy_vars(t: Translator, call: Arguments) -> Value:
    data = [formula_of(call.value("formula")).code, call.value("data").code]
    keywords = settings(call, "levelsOnly fullRank")
    keywords |= {"sep": call.constant("sep")} if "sep" in call else {}
    return Value(invoked("caret.dummy_vars", data, keywords), kinds.model("dummyVars"))


def _columns(call: Arguments, function: str, others: str) -> Value:
    found = invoked(f"caret.{function}", [call.value("x").code], settings(call, others))
    if call.constant("names", False):
        return Value(expression("np.array(x, object)", x=found), kinds.TEXTS.but(is_complete=True))
    return Value(found, kinds.POSITIONS)


@function("nearZeroVar nzv", "x, freqCut, uniqueCut, saveMetrics, names, foreach, allowParallel")
def near_zero_var(t: Translator, call: Arguments) -> Value:
    call.ignore("foreach", "allowParallel")
    if not call.constant("saveMetrics", False):
        return _columns(call, "near_zero_var", "freqCut uniqueCut names")
    found = _columns(call, "near_zero_var", "freqCut uniqueCut saveMetrics")
    if found.kind is not kinds.POSITIONS:
        raise UntranslatableError("nearZeroVar() with both `saveMetrics` and `names`")
    return Value(found.code, kinds.table(_METRICS))


@function("findCorrelation", "x, cutoff, verbose, names, exact")
def find_correlation(t: Translator, call: Arguments) -> Value:
    call.ignore("verbose")
    return _columns(call, "find_correlation", "cutoff names exact")


@function("findLinearCombos", "x")
def find_linear_combos(t: Translator, call: Arguments) -> Value:
    code = expression("caret.find_linear_combos(x)", x=call.value("x").code)
    return Value(code, kinds.model("linearCombos"))


@fields("linearCombos")
def linear_combos(t: Translator, found: Value, name: str) -> Value:
    if name == "remove":
        return Value(expression("x.remove + 1", x=found.code), _ROW_NUMBERS)
    if name == "linearCombos":
        return Value(expression("[each + 1 for each in x.linear_combos]", x=found.code), ROW_SETS)
    return Value(ast.Constant(None), Kind(Form.NULL))
