"""Plots of fitted models."""

import ast

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.library.ensembles import require_no_later_draw
from pyref.migrate.r.library.fitted import ESTIMATORS
from pyref.migrate.r.model_calls import invoked, settings
from pyref.migrate.r.registry import LeftOutError, function, method
from pyref.migrate.r.translator import Translator
from pyref.migrate.writing import expression


def _shown(call: Arguments, figure: ast.expr) -> Value:
    call.ignore("...")
    return Value(expression("r.show_figure(x)", x=figure), kinds.NULL, is_visible=False)


@method("plot", "train", "x, plotType, metric, ...")
def plot_tuning(t: Translator, call: Arguments) -> Value:
    call.ignore("plotType")
    head = expression("x.plot", x=call.value("x").code)
    return _shown(call, invoked(head, [], settings(call, "metric")))


@method("plot dotPlot", "varImp.train", "x, top, ...")
def plot_importance(t: Translator, call: Arguments) -> Value:
    scores = call.value("x").code
    return _shown(call, invoked("caret.plot_importance", [scores], settings(call, "top")))


@method("dotplot bwplot", "resamples", "x, data, models, metric, conf.level, ...")
def plot_resamples(t: Translator, call: Arguments) -> Value:
    call.ignore("data", "models")
    head, kind = (
        expression("x.plot", x=call.value("x").code),
        "dot" if call.name == "dotplot" else "box",
    )
    return _shown(call, invoked(head, [kind], settings(call, "metric conf.level")))


@function("varImpPlot", "x, sort, n.var, type, class, scale, ...")
def plot_forest_importance(t: Translator, call: Arguments) -> Value:
    call.ignore("sort", "...")
    code = invoked("r.plot_forest", [call.value("x").code], settings(call, "n.var type scale"))
    return Value(code, kinds.MATRIX, is_visible=False)


@method("plot", ESTIMATORS, "x, ...")
def plot_model(t: Translator, call: Arguments) -> Value:
    model = call.value("x")
    if model.kind.name not in ("fit", "RandomForest"):
        raise LeftOutError("pyref has no such plot of this model")
    call.ignore("...")
    return Value(expression("r.plot_errors(x)", x=model.code), kinds.NULL, is_visible=False)


@method("densityplot xyplot splom parallelplot dotplot bwplot", "train diff.resamples", "x, ...")
@method("densityplot xyplot splom parallelplot", "resamples", "x, ...")
@method("plot", "caretList caretStack caretEnsemble", "x, ...")
def other_plot(t: Translator, call: Arguments) -> Value:
    raise LeftOutError("pyref has no such plot of fitted models")


@method("autoplot", "caretStack caretEnsemble", "object, ...")
def plot_stack(t: Translator, call: Arguments) -> Value:
    require_no_later_draw(t, call)
    raise LeftOutError("pyref has no such plot of a stack")
