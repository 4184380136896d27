"""The registry: one record for each of caret's methods."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pyref.caret import default_grids
from pyref.caret.default_grids import GridMaker
from pyref.core.errors import InputError, require_choice
from pyref.models import GBM, KSVM, Earth, LinearModel, RandomForest
from pyref.models.base import Regressor
from pyref.random import RRandom


@dataclass(frozen=True)
class Method:
    """What `train` needs to know of a model."""

    label: str
    estimator: type[Regressor]
    parameters: tuple[str, ...]
    """The tuning parameters as R spells them, in the order of `bestTune`."""
    simplest_first: tuple[str, ...]
    """Sorting by these puts simpler candidates first."""
    grid: GridMaker
    random_grid: GridMaker
    descending: tuple[str, ...] = ()
    """Those of `simplest_first` whose larger values count as simpler."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that make the estimator this method, unless they are tuned."""
    staged_by: tuple[str, ...] = ()
    """If one fit can score many values of a parameter: the others in caret's order, then it."""
    while_resampling: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that save work without changing a prediction."""

    def build(self, tuning: Mapping[str, Any], arguments: Mapping[str, Any], rng: RRandom) -> Any:
        chosen = dict(**{_keyword(name): tuning[name] for name in tuning}, **arguments)
        model = self.estimator(**{**self.fixed, **chosen})
        if hasattr(model, "random_state"):
            model.random_state = rng
        return model

    def free_arguments(self) -> list[str]:
        """Those of the estimator's that `train` passes on."""
        taken = {*map(_keyword, self.parameters), *self.fixed, "random_state"}
        return [name for name in self.estimator().get_params() if name not in taken]

    def check_arguments(self, arguments: Mapping[str, Any]) -> None:
        tuned = set(map(_keyword, self.parameters))
        known = [*self.free_arguments(), "control", "pre_process", "tune_grid", "tune_length"]
        for name in arguments:
            if name in tuned:
                raise InputError(f"{name} is tuned by this method, so it belongs in tune_grid.")
            if name == "random_state":
                raise InputError("train seeds every fit itself: pass rng, not random_state.")
            require_choice("argument", name, known)


def _keyword(r_name: str) -> str:
    return r_name.replace(".", "_")


def _kernel(name: str) -> dict[str, Any]:
    """caret lets no argument reach kernlab's kernel."""
    return {"kernel": name, "sigma": None, "degree": 1, "scale": 1.0, "offset": 1.0}


METHODS = {
    "lm": Method(
        label="Linear Regression",
        estimator=LinearModel,
        parameters=("intercept",),
        simplest_first=("intercept",),
        grid=default_grids.linear,
        random_grid=default_grids.linear,
    ),
    "rf": Method(
        label="Random Forest",
        estimator=RandomForest,
        parameters=("mtry",),
        simplest_first=("mtry",),
        grid=default_grids.forest,
        random_grid=default_grids.forest_at_random,
        while_resampling={"oob_score": False},
    ),
    "gbm": Method(
        label="Stochastic Gradient Boosting",
        estimator=GBM,
        parameters=("n.trees", "interaction.depth", "shrinkage", "n.minobsinnode"),
        simplest_first=("n.trees", "interaction.depth", "shrinkage", "n.minobsinnode"),
        grid=default_grids.boosting,
        random_grid=default_grids.boosting_at_random,
        staged_by=("shrinkage", "interaction.depth", "n.minobsinnode", "n.trees"),
    ),
    "earth": Method(
        label="Multivariate Adaptive Regression Spline",
        estimator=Earth,
        parameters=("nprune", "degree"),
        simplest_first=("degree", "nprune"),
        grid=default_grids.earth,
        random_grid=default_grids.earth_at_random,
        staged_by=("degree", "nprune"),
    ),
    "svmRadial": Method(
        label="Support Vector Machines with Radial Basis Function Kernel",
        estimator=KSVM,
        parameters=("sigma", "C"),
        simplest_first=("C", "sigma"),
        descending=("sigma",),
        grid=default_grids.radial,
        random_grid=default_grids.radial_at_random,
        fixed=_kernel("rbfdot"),
    ),
    "svmRadialCost": Method(
        label="Support Vector Machines with Radial Basis Function Kernel",
        estimator=KSVM,
        parameters=("C",),
        simplest_first=("C",),
        grid=default_grids.cost,
        random_grid=default_grids.cost_at_random,
        fixed=_kernel("rbfdot"),
    ),
    "svmRadialSigma": Method(
        label="Support Vector Machines with Radial Basis Function Kernel",
        estimator=KSVM,
        parameters=("sigma", "C"),
        simplest_first=("C", "sigma"),
        descending=("sigma",),
        grid=default_grids.radial_sigma,
        random_grid=default_grids.radial_at_random,
        fixed=_kernel("rbfdot"),
    ),
    "svmLinear": Method(
        label="Support Vector Machines with Linear Kernel",
        estimator=KSVM,
        parameters=("C",),
        simplest_first=("C",),
        grid=default_grids.unit_cost,
        random_grid=default_grids.cost_at_random,
        fixed=_kernel("vanilladot"),
    ),
    "svmPoly": Method(
        label="Support Vector Machines with Polynomial Kernel",
        estimator=KSVM,
        parameters=("degree", "scale", "C"),
        simplest_first=("degree", "C", "scale"),
        grid=default_grids.polynomial,
        random_grid=default_grids.polynomial_at_random,
        fixed=_kernel("polydot"),
    ),
}
