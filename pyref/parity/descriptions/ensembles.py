"""caretEnsemble's lists and stacks, and resamples. A member's parts are named as in rf~RMSE."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from pyref.caret.chosen import out_of_fold
from pyref.caret.comparing import Resamples
from pyref.caret.differences import Differences
from pyref.caret.lists import CaretList
from pyref.caret.stacks import CaretStack
from pyref.models.greedy import GreedyMSE
from pyref.parity.descriptions.registry import Description, describe


def _under(prefix: str, parts: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}~{name}": values for name, values in parts.items()}


@describe.register
def _members(models: CaretList) -> Description:
    description: Description = defaultdict(dict, grid={"members": list(models)})
    for name, fit in models.items():
        own, held_out = describe(fit), out_of_fold(name, fit)
        description["grid"] |= _under(name, {**fit.results[list(fit.best_tune)]})
        description["seeds"] |= _under(name, {"seeds": fit.seeds})
        description["results"] |= _under(name, own["results"])
        description["tuning"] |= _under(name, own["tuning"])
        description["held out"] |= _under(name, {"rows": held_out.index, "pred": held_out})
    return dict(description)


@describe.register
def _stack(stack: CaretStack) -> Description:
    """The inputs of the model on top agree only to rounding, and so must what it reads off them."""
    on_top = describe(stack.ens_model)
    statistics = dict(on_top.get("statistics", {}))
    for quantity in "grid", "tuning", "kernel", "splits":
        statistics |= _under(quantity, on_top.pop(quantity, {}))
    return on_top | {"grid": {"members": list(stack.models)}, "statistics": statistics}


@describe.register
def _greedy(model: GreedyMSE) -> Description:
    return {"shares": {"weights": model.model_weights_}, "coefficients": {"RMSE": model.rmse_}}


@describe.register
def _resamples(found: Resamples) -> Description:
    return {
        "folds": {"names": list(found.values["Resample"])},
        "grid": {"columns": list(found.values.columns)},
        "statistics": {
            **_under("values", {metric: table.T for metric, table in found.scores.items()}),
            **_under("summary", {metric: table.T for metric, table in found.summary().items()}),
        },
    }


@describe.register
def _differences(found: Differences) -> Description:
    statistics: dict[str, Any] = {}
    shares = {"confLevel": found.conf_level}
    for metric, tests in found.statistics.items():
        parts = {"differences": found.difs[metric].T, "interval": tests[["lower", "upper"]]}
        statistics |= _under(metric, {**parts, **tests[["estimate", "t"]]})
        shares |= _under(metric, {**tests[["p.value", "p.adjusted"]]})
    pairs = list(next(iter(found.difs.values())).columns)
    return {"grid": {"pairs": pairs}, "statistics": statistics, "shares": shares}
