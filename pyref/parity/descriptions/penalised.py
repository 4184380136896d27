"""glm, glmnet and enet."""

from pyref.models.glm import GLM
from pyref.models.penalised import ENet, GLMNet
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _generalised(model: GLM) -> Description:
    _, errors, statistics, p_values = model.summary().to_numpy().T
    return {
        "terms": {"names": list(model.coefficients_.index), "converged": model.converged_},
        # Behind a link, coefficients are not in the target's units.
        "statistics": {
            "Estimate": model.coefficients_,
            "Std. Error": errors,
            "test statistic": statistics,
            "dispersion": model.dispersion_,
            "deviance": model.deviance_,
            "null.deviance": model.null_deviance_,
            "aic": model.aic_,
        },
        "shares": {"p-value": p_values},
    }


@describe.register
def _descended(model: GLMNet) -> Description:
    return {
        "terms": {"names": list(model.path_.columns), "penalties": len(model.lambda_)},
        "coefficients": {"path": model.path_.to_numpy()[::-10].ravel()},
        "statistics": {"lambda": model.lambda_[::-10]},
        "shares": {"dev.ratio": model.dev_ratio_[::-10]},
    }


@describe.register
def _traced(model: ENet) -> Description:
    # Columns that tie may join in one step or two, so the paths are compared at fixed fractions.
    quarters = [model.coefficients_at(quarter / 4) for quarter in range(1, 5)]
    return {
        "terms": {"names": list(model.path_.columns[1:])},
        "coefficients": {"path": [value for each in quarters for value in each]},
        "statistics": {"L1norm": model.l1_norm_[-1]},
    }
