"""caret's `train` and `trainControl`."""

import ast
from collections.abc import Sequence

from pyref.core.r_arguments import FOR_ONE_SCHEME
from pyref.migrate.r import kinds, trees
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.caret_methods import METHODS, RPART_CONTROL
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.formulas import model_data
from pyref.migrate.r.model_calls import (
    Keywords,
    dictionary,
    function_name,
    inline_call,
    invoked,
    is_na,
    is_plain,
    na_action,
    passed_on,
    refuse_draws,
    rematched,
    require_numeric_target,
    setting,
    settings,
    uses_formula,
    with_first_translated,
)
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of, given
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Argument, Call, Name, Node

TRAIN = kinds.model("train")
PREPROCESSING_OPTIONS = "thresh pcaComp k fudge numUnique freqCut uniqueCut cutoff rangeBounds"

SCHEMES = ("boot", "boot632", "cv", "repeatedcv", "LOOCV", "LGOCV", "timeslice", "oob", "none")
STEPS = "zv nzv corr BoxCox YeoJohnson center scale range knnImpute medianImpute pca spatialSign"
FAMILIES = ("gaussian", "Gamma", "poisson", "quasipoisson", "inverse.gaussian")
_CONTROL = """method number repeats p search initialWindow horizon fixedWindow skip verboseIter
    returnData returnResamp savePredictions classProbs summaryFunction selectionFunction
    preProcOptions sampling index indexOut indexFinal timingSamps predictionBounds seeds adaptive
    trim allowParallel"""
_TUNING = "method preProcess ... metric maximize trControl tuneGrid tuneLength"
_SCORES = ("RMSE", "Rsquared", "MAE")


@function("trainControl", _CONTROL)
def train_control(t: Translator, call: Arguments) -> Value:
    call.ignore("verboseIter", "returnData", "classProbs", "timingSamps", "trim", "allowParallel")
    method = call.get("method")
    scheme = method.kind.constant if method else "boot"
    if scheme is not None and scheme not in SCHEMES:
        raise UntranslatableError(f"pyref does not have the resampling method {scheme!r}")
    keywords = settings(call, "number repeats p search initialWindow horizon fixedWindow skip")
    for other, names in FOR_ONE_SCHEME.items():
        if scheme not in (None, other):
            keywords = {name: value for name, value in keywords.items() if name not in names}
    keywords |= settings(call, "returnResamp savePredictions selectionFunction predictionBounds")
    if "summaryFunction" in call and (summary := _summary(t, call.node("summaryFunction"))):
        keywords["summary_function"] = summary
    if "preProcOptions" in call:
        listed = inline_call(call.node("preProcOptions"), "list").arguments
        options = passed_on(t, "preProcOptions", listed, PREPROCESSING_OPTIONS.split())
        keywords["pre_proc_options"] = dictionary(options)
    for name, keyword in (("index", "index"), ("indexOut", "index_out")):
        if rows := call.get(name):
            keywords[keyword] = _from_zero(rows.code)
    if "seeds" in call and not is_na(call.node("seeds")):
        keywords["seeds"] = call.value("seeds").code
    if call.get("sampling"):
        raise UntranslatableError("`sampling` is for classes, and pyref does regression only")
    code = invoked("caret.TrainControl", [setting(method)] if method else [], keywords)
    return Value(code, kinds.model("trainControl"))


def _from_zero(rows: ast.expr) -> ast.expr:
    match rows:
        case ast.Call(ast.Attribute(ast.Name("r"), "rows_from_one"), [positions]):
            return positions
    return expression("r.rows_from_zero(x)", x=rows)


def _summary(t: Translator, node: Node) -> ast.expr | None:
    name = function_name(node) or ""
    if t.kind_of(name) is None:
        if name == "defaultSummary":
            return None
        raise UntranslatableError(f"pyref does not have the summary function {name}")
    if t.may_draw(node):
        raise UntranslatableError("a summary function that draws has no translation")
    row = ast.Name(t.names.own("held_out"))
    rows = Value(expression("x.assign(rowIndex=x['rowIndex'] + 1)", x=row), kinds.TABLE)
    if not any(trees.word(each) == "rowIndex" for each in trees.walk(_definition(t, name))):
        rows = Value(row, kinds.TABLE)
    with t.inline():
        scores = t.value(call_of(name, given(rows)))
    return ast.Lambda(ast.arguments([], [ast.arg(row.id)], None, [], [], None, []), scores.code)


def _definition(t: Translator, name: str) -> Node:
    kind = t.kind_of(name)
    if kind is None or kind.form is not Form.FUNCTION or not kind.detail:
        raise UntranslatableError(f"`{name}` is not a function that has a translation")
    return kind.detail.node


@function("train", draws=True)
def train(t: Translator, call: Arguments) -> Value:
    refuse_draws(t, call, "trControl", "tuneGrid")
    data, keywords, rest = training_data(t, call, call.source)
    is_late = any(node and t.may_draw(node) for _, node in rest)
    if is_late:
        stream: Keywords = {"rng": expression("r.seed_drawn_first(rng)", rng=t.rng)}
        with t.inline():
            keywords = stream | tuning(t, "train", rest, data, keywords)
    else:
        keywords = tuning(t, "train", rest, data, keywords) | {"rng": t.rng}
    arguments = [each.code if at == 0 else each.loose for at, each in enumerate(data)]
    if data[0].kind.form is not Form.FORMULA and not is_plain(data[0].kind):
        method = keywords.get("method", "rf")
        if getattr(method, "value", None) not in METHODS.keys() - {"rf", "parRF"}:
            arguments[0] = expression("r.without_text(x, method)", x=arguments[0], method=method)
    return Value(invoked("caret.train", arguments, keywords | workers(t)), TRAIN)


def workers(t: Translator) -> Keywords:
    return {"n_jobs": t.n_jobs} if t.n_jobs else {}


def training_data(
    t: Translator, outer: Arguments, source: Call
) -> tuple[list[Value], Keywords, list[Argument]]:
    """The two leading arguments, the keywords that go with them, and the arguments left over."""
    source, first = with_first_translated(t, source, ("form", "x"))
    if uses_formula(source, first):
        call = rematched(t, outer, "form data ... weights subset na.action", source)
        formula, table, weights = model_data(t, call, "form")
        data, action = [formula, table], na_action(call, "")
    else:
        call = rematched(t, outer, "x y ... weights", source)
        data, weights, action = [call.value("x"), call.value("y")], call.get("weights"), ""
        require_numeric_target(data[1].kind)
    keywords: Keywords = {"weights": weights.loose} if weights else {}
    rest = call.dots
    call.require_all_read()
    return data, keywords | ({"na_action": action} if action else {}), rest


def tuning(
    t: Translator,
    name: str,
    arguments: Sequence[Argument],
    data: Sequence[Value] = (),
    given: Keywords | None = None,
    methods: Sequence[str] = ("rf",),
) -> Keywords:
    """The keywords of `train` after its data. `methods` are those in use if none is named."""
    call = Arguments(t, name, _TUNING.split(), call_of(name, *arguments))
    keywords: Keywords = {}
    if method := call.get("method"):
        if method.kind.element is not Element.TEXT and method.kind.form is not Form.UNKNOWN:
            raise UntranslatableError("pyref does not have caret's custom methods")
        keywords["method"] = setting(method)
        methods = [method.kind.constant] if isinstance(method.kind.constant, str) else []
    keywords |= given or {}
    for each in methods:
        _check_method(t, each, "weights" in keywords)
    if steps := call.get("preProcess"):
        keywords["pre_process"] = preprocessing_steps(steps)
        may_impute = "Impute" in str(steps.kind.constant or "Impute")
        if may_impute and data and data[0].kind.form is Form.FORMULA:
            keywords.setdefault("na_action", "fail")
    keywords |= _metric(call)
    if control := call.get("trControl"):
        keywords["control"] = control.code
    if grid := call.get("tuneGrid"):
        for each in methods:
            _check_grid(each, grid.kind)
        keywords["tune_grid"] = grid.code
    keywords |= settings(call, "tuneLength")
    keywords |= _model_arguments(t, methods, call.dots)
    call.require_all_read()
    return keywords


def _check_method(t: Translator, method: str, is_weighted: bool) -> None:
    if method not in METHODS:
        raise UntranslatableError(f"pyref does not have caret's method {method!r}")
    if is_weighted and not METHODS[method].weights:
        raise UntranslatableError(f"{method} takes no case weights in pyref")
    if method == "parRF" and t.n_jobs:
        raise UntranslatableError("with a parallel back end, parRF grows another forest")


def _check_grid(method: str, grid: Kind) -> None:
    tuned = METHODS[method].tuned.split()
    names = [name.removeprefix(".") for name in grid.columns or tuned]
    if sorted(names) != sorted(tuned):
        raise UntranslatableError(
            f"caret refuses this call: the grid of {method} must have the columns "
            f"{', '.join(tuned)}, and has {', '.join(names)}"
        )


def preprocessing_steps(steps: Value) -> ast.expr:
    if steps.kind.form is Form.LIST:
        raise UntranslatableError("pyref does not have preprocessing steps for chosen columns")
    known = steps.kind.constant or ()
    for step in [known] if isinstance(known, str) else known:
        if step not in STEPS.split():
            raise UntranslatableError(f"pyref does not have the preprocessing step {step!r}")
    return setting(steps)


def _metric(call: Arguments) -> Keywords:
    keywords = settings(call, "metric maximize")
    metric = call.value("metric").kind.constant if "metric" in keywords else None
    if metric in ("Accuracy", "Kappa", "ROC"):
        raise UntranslatableError(f"{metric} is for classes, and pyref does regression only")
    if metric is not None and metric not in _SCORES:
        keywords.setdefault("maximize", metric != "logLoss")
    return keywords


def _model_arguments(t: Translator, methods: Sequence[str], dots: list[Argument]) -> Keywords:
    """For a method that is not known yet, `train` itself refuses what that one does not take."""
    keywords: Keywords = {}
    special = {name: node for name, node in dots if node and name in ("family", "control")}
    if "family" in special and list(methods) == ["glm"]:
        keywords |= family(t, special["family"])
        dots = [each for each in dots if each.name != "family"]
    if "control" in special and list(methods) in (["rpart"], ["rpart2"], ["treebag"]):
        control = tree_control(t, special["control"])
        set_by_caret = ("xval", METHODS[methods[0]].tuned) if methods[0] != "treebag" else ()
        keywords |= {name: value for name, value in control.items() if name not in set_by_caret}
        dots = [each for each in dots if each.name != "control"]
    taken = [set(METHODS[each].arguments.split()) for each in methods or METHODS]
    known = set.intersection(*taken) if methods else set.union(*taken)
    return keywords | passed_on(t, " and ".join(methods) or "train()", dots, known)


def family(t: Translator, node: Node) -> Keywords:
    """As in `Gamma`, `"Gamma"` or `Gamma(link = "log")`."""
    name = trees.called(node) or trees.word(node)
    if name not in FAMILIES or (isinstance(node, Name) and t.kind_of(name or "")):
        raise UntranslatableError(f"pyref does not have the family {name}")
    keywords: Keywords = {"family": name}
    if isinstance(node, Call) and node.arguments:
        link = Arguments(t, str(name), ["link"], node).node("link")
        is_bare = isinstance(link, Name) and t.kind_of(link.text) is None
        keywords["link"] = trees.word(link) if is_bare else setting(t.value(link))
    return keywords


@function("rpart.control", RPART_CONTROL)
def rpart_control(t: Translator, call: Arguments) -> Value:
    keywords = settings(call, RPART_CONTROL)
    kind = kinds.model("rpart.control", tuple(dict.fromkeys([*keywords, "xval"])))
    return Value(invoked("r.rpart_control", [], keywords), kind)


def tree_control(t: Translator, node: Node) -> Keywords:
    """The settings that were given, and `xval`, whose default is not that of every tree."""
    control = t.value(node)
    if control.kind.name != "rpart.control":
        raise UntranslatableError("a tree's `control` must come from rpart.control()")
    match control.code:
        case ast.Call(ast.Attribute(ast.Name("r"), "rpart_control"), [], written):
            return {"xval": 10} | {str(each.arg): each.value for each in written}
    return {name: expression("x[name]", x=control.code, name=name) for name in control.kind.detail}
