"""A result of `train`, laid out as caret prints it."""

from collections import Counter
from typing import TYPE_CHECKING

from pyref.caret.chosen import is_chosen, varying_parameters
from pyref.caret.display import Block, Table, cells, formatted
from pyref.caret.grids import order_by
from pyref.caret.methods.record import NO_PARAMETER

if TYPE_CHECKING:
    from pyref.caret.result import TrainResult

_SIZES_SHOWN = 6
_STEP_NAMES = {
    "zv": "remove",
    "nzv": "remove",
    "corr": "remove",
    "BoxCox": "Box-Cox transformation",
    "YeoJohnson": "Yeo-Johnson transformation",
    "center": "centered",
    "scale": "scaled",
    "range": "re-scaling to [0, 1]",
    "pca": "principal component signal extraction",
    "spatialSign": "spatial sign transformation",
    "knnImpute": "nearest neighbor imputation",
    "medianImpute": "median imputation",
}


def train_blocks(fit: "TrainResult") -> list[Block]:
    n_rows, n_predictors = str(len(fit.target)), str(len(fit.predictors))
    width, plural = max(len(n_rows), len(n_predictors)), "s" * (n_predictors != "1")
    sizes = f"{n_rows:>{width}} samples\n{n_predictors:>{width}} predictor{plural}"
    lines = [_preprocessing(fit)]
    if fit.control.method != "oob":
        lines.append(f"Resampling: {scheme_name(fit)}")
    if fit.control.method == "none":
        return [fit.record.label, sizes, "\n".join(lines)]
    if fit.resamples:
        counts = [str(len(resample.training)) for resample in fit.resamples[:_SIZES_SHOWN]]
        more = ["..."] * (len(fit.resamples) >= _SIZES_SHOWN)
        lines.append(f"Summary of sample sizes: {', '.join(counts + more)}")
    lines.append(f"Resampling results{' across tuning parameters' * (len(fit.results) > 1)}:")
    blocks: list[Block] = [fit.record.label, sizes, "\n".join(lines), _scores(fit), _choice(fit)]
    return [block for block in blocks if block]


def tuning_text(fit: "TrainResult") -> list[str]:
    return [f"{name} = {value}" for name, value in _chosen_values(fit).items()]


def scheme_name(fit: "TrainResult") -> str:
    control, n_resamples = fit.control, len(fit.resamples)
    match control.method:
        case "cv":
            return f"Cross-Validated ({control.count} fold)"
        case "repeatedcv":
            return f"Cross-Validated ({control.count} fold, repeated {control.repeats} times)"
        case "boot" | "boot632":
            return f"Bootstrapped ({n_resamples} reps)"
        case "LGOCV":
            share = f"{round(control.p * 100, 1):g}%"
            return f"Repeated Train/Test Splits Estimated ({n_resamples} reps, {share})"
        case "LOOCV":
            return "Leave-One-Out Cross-Validation"
        case "timeslice":
            window = f"{control.horizon} held-out with {'a' if control.fixed_window else 'no'}"
            return f"Rolling Forecasting Origin Resampling ({window} fixed window)"
        case "oob":
            return "Out of Bag Resampling"
        case _:
            return control.method.capitalize()


def _preprocessing(fit: "TrainResult") -> str:
    if fit.pre_process is None:
        return "No pre-processing"
    counts: Counter[str] = Counter()
    for name, step in fit.pre_process.transforms.items():
        counts[_STEP_NAMES.get(name, name)] += len(step.names)
    counts["ignore"] = sum(column.kind != "number" for column in fit.design.columns)
    counts["remove"] = counts.pop("remove", 0)  # caret lists it last
    steps = ", ".join(f"{name} ({count})" for name, count in counts.items() if count)
    return f"Pre-processing: {steps or 'None'}"


def _chosen_values(fit: "TrainResult") -> dict[str, str]:
    return {n: formatted([value])[0] for n, value in fit.best_tune.items() if n != NO_PARAMETER}


def _scores(fit: "TrainResult") -> Table:
    results, counts = fit.results, varying_parameters(fit)
    varying = [name for name in results.columns if name in counts]
    metrics = [
        name
        for name in results.columns
        if name not in fit.best_tune and not name.endswith(("SD", "Apparent"))
    ]
    if fit.record.simplest_first:  # a scikit-learn model's candidates keep the order given
        results = results.take(order_by(results, varying))
    chosen = int(is_chosen(fit, results).argmax()) if varying else None
    return Table(cells(results[varying + metrics]), chosen=chosen)


def _choice(fit: "TrainResult") -> str:
    varying = varying_parameters(fit)
    lines = [
        f"Tuning parameter '{name}' was held constant at a value of {value}"
        for name, value in _chosen_values(fit).items()
        if name not in varying
    ]
    if varying:
        rule = {
            "best": f"the {'largest' if fit.maximize else 'smallest'} value",
            "oneSE": "the one SE rule",
            "tolerance": "a tolerance rule",
        }[fit.control.selection_function]
        *others, last = tuning_text(fit)
        lines.append(f"{fit.metric} was used to select the optimal model using {rule}.")
        lines.append(
            f"The final values used for the model were {', '.join(others)} and {last}."
            if others
            else f"The final value used for the model was {last}."
        )
    return "\n".join(lines)
