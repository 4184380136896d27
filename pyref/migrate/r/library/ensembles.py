"""Comparing fits with `resamples`, and combining them with caretEnsemble."""

import ast

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.r.library.training import TRAIN, training_data, tuning, workers
from pyref.migrate.r.model_calls import (
    Keywords,
    dictionary,
    inline_call,
    invoked,
    refuse_draws,
    setting,
    settings,
)
from pyref.migrate.r.registry import fields, function, method
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Node

_LIST = kinds.model("caretList")


@function("resamples", "x, modelNames")
def resamples(t: Translator, call: Arguments) -> Value:
    code = expression("caret.resamples(x)", x=call.value("x").code)
    return Value(code, kinds.model("resamples"))


@method("summary", "resamples diff.resamples", "object, metric")
def summary(t: Translator, call: Arguments) -> Value:
    head = expression("x.summary", x=call.value("object").code)
    return Value(invoked(head, [], settings(call, "metric")), kinds.model("summary.resamples"))


@method("diff", "resamples", "x, models, metric, test, confLevel, adjustment")
def differences(t: Translator, call: Arguments) -> Value:
    keywords = settings(call, "models metric confLevel adjustment")
    code = invoked(expression("x.diff", x=call.value("x").code), [], keywords)
    return Value(code, kinds.model("diff.resamples"))


@function("modelCor", "x, metric")
def model_cor(t: Translator, call: Arguments) -> Value:
    metric = setting(call.value("metric")) if "metric" in call else "MAE"
    pieces = {"x": call.value("x").code, "metric": metric}
    return Value(expression("r.as_matrix(x.scores[metric].corr())", **pieces), kinds.MATRIX)


@fields("resamples")
def resamples_field(t: Translator, found: Value, name: str) -> Value:
    if name == "values":
        return Value(expression("x.values", x=found.code), kinds.TABLE)
    if name in ("models", "metrics"):
        return Value(expression(f"np.array(x.{name}, object)", x=found.code), kinds.TEXTS)
    raise UntranslatableError(f"`${name}` of resamples has no translation")


@function(
    "caretList", "..., trControl, methodList, tuneList, metric, continue_on_fail, trim", draws=True
)
def caret_list(t: Translator, call: Arguments) -> Value:
    refuse_draws(t, call)
    call.ignore("trim")
    data, given, rest = training_data(t, call, call_of("caretList", *call.dots))
    own: Keywords = settings(call, "methodList metric continue_on_fail")
    listed = call.value("methodList").kind.constant if "method_list" in own else None
    methods = [listed] if isinstance(listed, str) else list(listed or ())
    if "tuneList" in call:
        own["tune_list"], methods = _members(t, call.node("tuneList")), []
    if control := call.get("trControl"):
        own["control"] = control.code
    keywords = own | tuning(t, "caretList", rest, data, given, methods) | {"rng": t.rng}
    arguments = [data[0].code, data[1].loose]
    if data[0].kind.form is not Form.FORMULA:
        arguments[0] = expression("r.without_text(x, 'rf')", x=arguments[0])
    return Value(invoked("caret.caret_list", arguments, keywords | workers(t)), _LIST)


def _members(t: Translator, node: Node) -> ast.expr:
    listed = inline_call(node, "list").arguments
    members = [
        dictionary(tuning(t, "caretModelSpec", inline_call(each, "caretModelSpec").arguments))
        for _, each in listed
        if each
    ]
    names = [name for name, _ in listed if name]
    if not names:
        return ast.List(members)
    if len(set(names)) != len(members):
        raise UntranslatableError("all members of `tuneList` need names of their own, or none")
    return dictionary(dict(zip(names, members, strict=True)))


@function("caretStack caretEnsemble", "all.models, ..., new_X, new_y", draws=True)
def caret_stack(t: Translator, call: Arguments) -> Value:
    refuse_draws(t, call)
    members, is_greedy = call.value("all.models"), call.name == "caretEnsemble"
    if any(name is None for name, _ in call.dots):
        raise UntranslatableError(f"an argument of {call.name}() has no name")
    keywords: Keywords = {
        name.lower(): value.loose for name in ("new_X", "new_y") if (value := call.get(name))
    }
    keywords |= tuning(t, call.name, call.dots, methods=() if is_greedy else ("rf",))
    name = "caret.caret_ensemble" if is_greedy else "caret.caret_stack"
    code = invoked(name, [members.code], keywords | {"rng": t.rng} | workers(t))
    return Value(code, kinds.model(call.name))


@method("summary", "caretList caretStack caretEnsemble", "object")
def scores_of_members(t: Translator, call: Arguments) -> Value:
    members = call.value("object")
    if members.kind != _LIST:
        require_no_later_draw(t, call)
    return Value(expression("x.summary()", x=members.code), kinds.model("summary.resamples"))


def require_no_later_draw(t: Translator, call: Arguments) -> None:
    """R permutes a stack's members to weigh them. pyref does not, so its stream falls behind."""
    later = (each for each in t.program.statements if each.end_line >= t.line)
    if t.scope is not t.top or any(map(t.may_draw, later)):
        raise UntranslatableError(f"{call.name}() of a stack draws, and other draws follow")


@fields("caretList")
def member(t: Translator, members: Value, name: str) -> Value:
    return Value(expression("x[name]", x=members.code, name=name), TRAIN)


@fields("caretStack caretEnsemble")
def stack_field(t: Translator, stack: Value, name: str) -> Value:
    known = {"models": _LIST, "ens_model": TRAIN, "error": kinds.TABLE}
    if name not in known:
        raise UntranslatableError(f"`${name}` of a stack has no translation")
    return Value(expression(f"x.{name}", x=stack.code), known[name])
