"""Models that a script fits without `train`."""

from typing import NamedTuple

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.caret_methods import EARTH, FOREST, GLMNET, NNET, RPART_CONTROL, SVM
from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.r.library.formulas import model_data
from pyref.migrate.r.library.training import family, tree_control
from pyref.migrate.r.model_calls import (
    Keywords,
    inline_call,
    invoked,
    is_plain,
    mentions,
    na_action,
    passed_on,
    refuse_draws,
    rematched,
    require_numeric_target,
    settings,
    uses_formula,
    with_first_translated,
)
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, walk
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Node


class _Fitter(NamedTuple):
    estimator: str
    arguments: str
    """Those that the estimator has too, by R's names."""
    with_formula: str = ""
    """R's parameters as far as their order matters, and any that it matches only exactly."""
    with_predictors: str = ""
    na_action: str = "omit"
    draws: bool = False


_BOOSTING = "n.trees interaction.depth n.minobsinnode shrinkage bag.fraction"
_GBM = f"distribution {_BOOSTING}"
_ROWS = "subset na.action"
_FITTERS = {
    "lm": _Fitter("LinearModel", "", "formula data subset weights na.action ..."),
    "glm": _Fitter("GLM", "epsilon maxit", f"formula family data weights {_ROWS} ..."),
    "randomForest": _Fitter(
        "RandomForest", f"mtry {FOREST}", f"formula data ... {_ROWS}", "x y ...", "fail", draws=True
    ),
    "gbm": _Fitter(
        "GBM",
        _GBM,
        f"formula distribution data weights var.monotone {_BOOSTING} ...",
        na_action="pass",
        draws=True,
    ),
    "gbm.fit": _Fitter("GBM", _GBM, "", "x y ...", draws=True),
    "earth": _Fitter(
        "Earth", f"degree nprune {EARTH}", f"formula data ... {_ROWS}", "x y ...", "fail"
    ),
    "ksvm": _Fitter("KSVM", f"C kernel {SVM}", f"x data ... {_ROWS}", "x y ...", draws=True),
    "rpart": _Fitter(
        "RPart",
        f"{RPART_CONTROL} cost",
        f"formula data weights {_ROWS} method ...",
        na_action="rpart",
        draws=True,
    ),
    "bagging": _Fitter(
        "BaggedTrees", "nbagg ns", f"formula data {_ROWS} ...", na_action="rpart", draws=True
    ),
    "nnet": _Fitter(
        "NNet",
        f"size decay {NNET}",
        f"formula data weights ... {_ROWS}",
        "x y weights ...",
        draws=True,
    ),
    "avNNet": _Fitter(
        "AvNNet",
        f"size decay repeats bag {NNET}",
        f"formula data ... {_ROWS}",
        "x y ...",
        draws=True,
    ),
    "glmnet": _Fitter("GLMNet", f"alpha {GLMNET}", "", "x y ... weights"),
    "cubist": _Fitter("Cubist", "committees", "", "x y committees ...", draws=True),
    "knnreg": _Fitter("KNN", "k", f"formula data {_ROWS} ...", "x y k ..."),
    "plsr": _Fitter("PLS", "ncomp scale center", f"formula ncomp ... data {_ROWS}"),
    "pcr": _Fitter("PCR", "ncomp scale center", f"formula ncomp ... data {_ROWS}"),
}
CLASSES = " ".join(dict.fromkeys(each.estimator for each in _FITTERS.values()))
_NEED_TRAINING_ROWS = ("fitted", "fitted.values", "residuals", "resid")


def _fit(t: Translator, outer: Arguments) -> Value:
    fitter = _FITTERS[outer.name]
    refuse_draws(t, outer)
    source, first = with_first_translated(t, outer.source, ("formula", "x"))
    has_formula = uses_formula(source, first) or not fitter.with_predictors
    if not (signature := fitter.with_formula if has_formula else fitter.with_predictors):
        raise UntranslatableError(f"{outer.name}() takes no formula")
    call = rematched(t, outer, signature, source)
    if has_formula:
        x, y, weights = model_data(t, call, signature.split()[0])
    else:
        x, y, weights = call.value("x"), call.value("y"), call.get("weights")
        require_numeric_target(y.kind)
    action = na_action(call, fitter.na_action) if has_formula else "fail"
    keywords = _keywords(t, call, fitter) | ({"random_state": t.rng} if fitter.draws else {})
    call.require_all_read()

    model = invoked(f"models.{fitter.estimator}", [], keywords)
    data = [x.code, y.loose, *([weights.loose] if weights else [])]
    guess: Keywords = (
        {"guesses_loss": True} if outer.name == "gbm" and "distribution" not in keywords else {}
    )
    if is_plain((y if has_formula else x).kind) and not (guess or needs_training_rows(t)):
        code = invoked(expression("model.fit", model=model), data, {})
    else:
        gaps: Keywords = {"na_action": action} if action != "fail" else {}
        code = invoked("r.fit", [model, *data], gaps | guess)
    return Value(code, kinds.model(fitter.estimator))


function(" ".join(name for name, each in _FITTERS.items() if each.draws), draws=True)(_fit)
function(" ".join(name for name, each in _FITTERS.items() if not each.draws))(_fit)


def needs_training_rows(t: Translator) -> bool:
    if "needs training rows" not in t.state:
        calls = (each for top in t.program.statements for each in walk(top))
        t.state["needs training rows"] = mentions(t, *_NEED_TRAINING_ROWS) or any(
            called(each) == "predict" and _has_no_data(each) for each in calls
        )
    return t.state["needs training rows"]


def _has_no_data(call: Node) -> bool:
    names = [name for name, _ in getattr(call, "arguments", ())]
    return sum(name in (None, "object", "newdata", "newx") for name in names) < 2


def _keywords(t: Translator, call: Arguments, fitter: _Fitter) -> Keywords:
    known = fitter.arguments.split()
    keywords = settings(call, fitter.arguments)
    dots = call.dots
    special = {name: node for name, node in dots if node and name in ("control", "kpar")}
    if call.name == "glm" and "family" in call:
        keywords |= family(t, call.node("family"))
    if call.name == "rpart" and call.constant("method", "anova") != "anova":
        raise UntranslatableError("pyref has rpart's method anova only")
    if call.name in ("rpart", "bagging") and "control" in special:
        keywords |= tree_control(t, special.pop("control"))
        known = [name for name in known if name not in RPART_CONTROL.split()]
    elif call.name == "cubist" and "control" in special:
        listed = inline_call(special.pop("control"), "cubistControl").arguments
        keywords |= passed_on(t, "cubistControl()", listed, ["unbiased", "rules", "extrapolation"])
    elif call.name == "ksvm" and "kpar" in special:
        listed = inline_call(special.pop("kpar"), "list").arguments
        keywords |= passed_on(t, "kpar", listed, ["sigma", "degree", "scale", "offset"])
    left = [each for each in dots if each.name in special or each.name not in ("control", "kpar")]
    keywords |= passed_on(t, f"{call.name}()", left, known)
    return _with_rs_defaults(call.name, keywords)


def _with_rs_defaults(function: str, keywords: Keywords) -> Keywords:
    for name, only in (("distribution", "gaussian"), ("pmethod", "backward")):
        if (given := getattr(keywords.get(name), "value", only)) != only and isinstance(given, str):
            raise UntranslatableError(f"pyref's {function} has only the {name} {only!r}")
    if function == "glmnet" and getattr(keywords.get("family"), "value", "gaussian") != "gaussian":
        raise UntranslatableError("pyref's glmnet has only the family 'gaussian'")
    if function == "gbm.fit" and "distribution" not in keywords:
        raise UntranslatableError("gbm.fit() with no `distribution` is for classes")
    if function in ("nnet", "avNNet") and "size" not in keywords:
        raise UntranslatableError(f"{function}() needs `size`")
    return {"shrinkage": 0.001} | keywords if function == "gbm.fit" else keywords


@function("prune", "tree, cp")
def prune(t: Translator, call: Arguments) -> Value:
    tree = call.value("tree")
    if tree.kind.form is not Form.MODEL:
        raise UntranslatableError("prune() needs a tree from rpart()")
    return Value(invoked(expression("x.prune", x=tree.code), [], settings(call, "cp")), tree.kind)
