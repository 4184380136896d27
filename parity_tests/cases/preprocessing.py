"""Cases for preProcess within train. Split points must be identical, so they test every bit."""

from parity_tests import tables
from parity_tests.cases.case import Case, numbered
from pyref.protocol import Control, Split, Study, Train

_CV = {"method": "cv", "number": 3, "save_predictions": "final"}
_RECIPES = [
    {"pre_process": ["scale", "center"], "control": Control(**_CV)},
    {"pre_process": ["center"], "control": Control(method="boot", number=2)},
    {"pre_process": ["scale"], "control": Control(method="none"), "tune_length": 1},
    {"pre_process": ["range"], "control": Control(**_CV)},
    {
        "pre_process": ["range"],
        "control": Control(**_CV, pre_proc_options={"range_bounds": [-0.7, 2.0]}),
    },
]
_FOREST = {"method": "rf", "arguments": {"ntree": 15}}
_BOOSTER = {"method": "gbm", "arguments": {"bag_fraction": 0.9}}


def preprocessed(name, table, models, *, recipes=_RECIPES, formula="y ~ ."):
    crossed = [model | recipe for model in models for recipe in recipes]
    steps = [Split(), *numbered(Train, crossed, formula=formula, tune_length=2)]
    return Case(f"preprocess-{name}", table, Study(seed=41, steps=steps))


CASES = [
    preprocessed("tied", tables.tied, [_FOREST]),
    preprocessed("factors", tables.factors, [_FOREST, _FOREST | {"interface": "xy"}]),
    preprocessed("holed", tables.holed, [_BOOSTER | {"interface": "xy"}]),
    preprocessed(
        "smooth",
        tables.smooth,
        [{"method": "lm"}, {"method": "earth"}, {"method": "svmRadial"}],
        recipes=[_RECIPES[0], _RECIPES[-1]],
    ),
    preprocessed("turkish", tables.turkish, [_FOREST], recipes=_RECIPES[:1], formula="Cu ~ ."),
]
