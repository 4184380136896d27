"""The scores of caret and of the Metrics package."""

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.model_calls import invoked, settings
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.writing import expression


@function("postResample", "pred, obs")
def post_resample(t: Translator, call: Arguments) -> Value:
    pair = [call.value(name).loose for name in ("pred", "obs")]
    return Value(invoked("caret.post_resample", pair, {}), kinds.NAMED_NUMBERS)


@function("defaultSummary", "data, lev, model")
def default_summary(t: Translator, call: Arguments) -> Value:
    call.ignore("lev", "model")
    table = t.named(call.value("data"), "scored").code
    return Value(
        expression("caret.post_resample(x['pred'], x['obs'])", x=table), kinds.NAMED_NUMBERS
    )


@function("RMSE MAE", "pred, obs, na.rm")
def error(t: Translator, call: Arguments) -> Value:
    pair = [call.value(name).loose for name in ("pred", "obs")]
    return Value(invoked(f"r.{call.name.lower()}", pair, settings(call, "na.rm")), kinds.NUMBER)


@function("R2", "pred, obs, formula, na.rm")
def r2(t: Translator, call: Arguments) -> Value:
    pair, keywords = [call.value(name).loose for name in ("pred", "obs")], settings(call, "na.rm")
    if call.constant("formula", "corr") == "traditional":
        keywords["traditional"] = True
    return Value(invoked("r.r2", pair, keywords), kinds.NUMBER)


@function("rmse mse mae mape sse rse rmsle", "actual, predicted")
def metric(t: Translator, call: Arguments) -> Value:
    pair = [call.value(name).loose for name in ("actual", "predicted")]
    return Value(invoked(f"r.{call.name}", pair, {}), kinds.NUMBER)
