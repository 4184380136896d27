"""Cases for R's stream, caret's resampling and train, lm, randomForest and gbm."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case, call, numbered
from pyref.protocol import Control, Draw, Fit, Partition, Reseed, Split, Stack, Study, Train


def stream_steps():
    tied_weights = [1.0 + i % 3 for i in range(40)]
    many_weights = [(1 + i * 7 % 11) / 3 for i in range(260)]
    draws = [
        call("runif", n=700, min=-1, max=3),
        call("runif", n=3, min=2, max=2),
        call("rnorm", n=5000, mean=1, sd=3),
        call("rnorm", n=3, sd=0),
        call("sample", x=1),
        call("sample", x=213, size=0.8 * 213),
        call("sample", x=65536, size=50, replace=True),
        call("sample", x=2**31 - 1, size=3),
        call("sample", x=10**7 + 1, size=20000),
        call("sample", x=10**12, size=5, replace=True),
        call("sample", x=[2.5, 7.0, 1.0]),
        *(
            call("sample", x=len(weights), size=size, replace=replace, prob=weights)
            for weights in (tied_weights, many_weights, [0.0, 2.0, 0.0, 1.0] * 20)
            for size, replace in ((1, False), (30, False), (1, True), (700, True))
        ),
    ]
    return [*numbered(Draw, draws), Reseed(seed=-12), Draw(name="again", **call("runif", n=2))]


def partition_steps():
    by_outcome = [
        call("create_data_partition", p=0.8),
        call("create_data_partition", p=0.3, times=11, groups=9),
        call("create_folds", k=10),
        call("create_folds", k=40, return_train=True),
        call("create_multi_folds", k=3, times=10),
    ]
    outcomes = tables.targets().columns.drop("groups")
    others = [
        call("create_folds", k=200),
        call("create_resample", times=12),
        call("group_k_fold"),
        call("group_k_fold", k=4),
    ]
    return numbered(
        Partition,
        [own | {"column": outcome} for outcome in outcomes for own in by_outcome]
        + [own | {"column": "groups"} for own in others],
    )


FORMULAS = [
    "y ~ .",
    "y ~ . - u - k",
    "log(y) ~ u + I(u^2) + sqrt(`w (%)`) + I((u+1)/k - 2*u^-1.5)",
    "y ~ u*f",
    "y ~ k:u + u + f:k",
    "y ~ f:g",
    "y ~ f*g*u",
    "y ~ (u + f + g + k)^2",
    "y ~ (u + k + flag)^3 - u:k",
    "y ~ g/f + flag",
    "y ~ 0 + u + f + g",
    "y ~ f:u + g - 1",
    "y ~ o*u",
    "y ~ u:o",
    "y ~ factor(k) + u:flag",
    "y ~ u:f + f:g + g:flag:u",
    "y ~ (u + k):(f + g)",
]

FORESTS = [
    {},
    {"mtry": 1, "nodesize": 1},
    {"mtry": 3, "importance": True},
    {"importance": True, "n_perm": 3, "replace": False},
    {"mtry": 2, "maxnodes": 6, "sampsize": 20},
]

BOOSTERS = [
    {"n_minobsinnode": 2},
    {"interaction_depth": 4, "n_minobsinnode": 3, "shrinkage": 0.3},
    {"interaction_depth": 12, "n_minobsinnode": 1, "shrinkage": 1.0, "bag_fraction": 1.0},
    {"interaction_depth": 3, "n_minobsinnode": 5, "bag_fraction": 0.77},
]


def forest_fits(formula):
    arguments = [{"arguments": {"ntree": 150} | own} for own in FORESTS]
    return numbered(Fit, arguments, formula=formula, method="rf")


def boosting_fits(formula):
    return [
        Fit(name=f"gbm {i}", formula=formula, method="gbm", arguments=own)
        for i, own in enumerate(BOOSTERS)
    ]


def tuned_models(formula, interface="formula"):
    """All methods under cross-validation, then their stacks."""
    shared = {
        "formula": formula,
        "interface": interface,
        "control": Control(method="repeatedcv", number=4, repeats=2, save_predictions="final"),
    }
    grid = {
        "n.trees": [60, 20, 40],
        "shrinkage": [0.2, 0.05],
        "interaction.depth": [3, 1],
        "n.minobsinnode": [2],
    }
    members = ["lm", "rf", "gbm"]
    return [
        Train(name="lm", method="lm", **shared),
        Train(name="rf", method="rf", arguments={"ntree": 60}, **shared),
        Train(name="gbm", method="gbm", tune_grid=grid, **shared),
        Stack(name="stack", members=members),
        Stack(name="paper stack", members=members, weighting="paper", weights_from="test"),
    ]


def every_model(name, table, target, seed):
    formula = f"{target} ~ ."
    steps = [
        Split(stratify_by=target),
        *tuned_models(formula),
        *forest_fits(formula),
        *boosting_fits(formula),
    ]
    return Case(name, table, Study(seed=seed, steps=steps))


def scheme_steps():
    cv = {"method": "cv", "number": 3}
    index = [list(range(60)), list(range(30, 90)), [*range(0, 90, 2), *range(30)]]
    controls = [
        {},
        {"method": "boot", "number": 4, "save_predictions": "all", "return_resamp": "all"},
        {"method": "cv"},
        {"method": "LGOCV", "number": 5, "p": 0.7, "return_resamp": "none"},
        {"method": "LOOCV"},
        {"method": "none"},
        cv | {"search": "random"},
        cv | {"selection_function": "oneSE"},
        cv | {"selection_function": "tolerance"},
        cv | {"index": index},
        cv | {"index": index, "index_out": [[70, 80, 89], [1, 2, 3, 4], list(range(31, 60, 2))]},
        cv | {"seeds": [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10]]},
    ]
    methods = [
        {"method": "rf", "arguments": {"ntree": 15}},
        {"method": "gbm", "arguments": {"bag_fraction": 0.9}},
    ]
    others = [
        {"method": "lm", "control": Control(method="LOOCV")},
        {"method": "lm", "control": Control(**cv), "tune_grid": {"intercept": [True, False]}},
        *(methods[0] | {"control": Control(**cv), "tune_length": length} for length in (1, 2, 9)),
        methods[0] | {"control": Control(**cv), "tune_grid": {"mtry": [3, 1, 3, 2]}},
        *(
            method | {"control": Control(**cv, selection_function=rule), "metric": metric}
            for method in methods
            for metric in ("MAE", "Rsquared")
            for rule in ("best", "oneSE", "tolerance")
        ),
    ]
    crossed = [method | {"control": Control(**own)} for own in controls for method in methods]
    return [Split(p=0.8), *numbered(Train, crossed + others, formula="y ~ .")]


def formula_steps():
    linear = numbered(Fit, [{"formula": formula} for formula in FORMULAS], method="lm")
    forests = [{"formula": formula} for formula in FORMULAS]
    shared = {"method": "rf", "control": Control(method="none"), "arguments": {"ntree": 10}}
    return [Split(p=0.9), *linear, *numbered(Train, forests, **shared)]


def by_sampler(name, table, steps):
    return [
        Case(f"{name}-{kind.lower()}", table, Study(seed=11, sample_kind=kind, steps=steps))
        for kind in ("Rejection", "Rounding")
    ]


def random_models(seed):
    """A generated table of random shape, and a forest and a booster of random settings on it."""
    source = np.random.RandomState(seed)
    make = [tables.tied, tables.smooth, tables.factors, tables.holed, tables.adjacent][seed % 5]
    n = int(source.randint(50, 300))
    forest = {
        "ntree": 200,
        "mtry": int(source.randint(1, 4)),
        "nodesize": int(source.choice([1, 2, 5, 5, 12])),
        "importance": bool(source.randint(2)),
        "replace": bool(source.randint(4)),
    }
    booster = {
        "n_trees": 200,
        "interaction_depth": int(source.randint(1, 9)),
        "n_minobsinnode": int(source.randint(1, n // 7)),
        "shrinkage": float(source.uniform(0.001, 1)),
        "bag_fraction": float(source.uniform(0.4, 1)),
    }
    steps = [Split(), Fit(name="gbm", formula="y ~ .", method="gbm", arguments=booster)]
    if make is not tables.holed:
        steps.append(Fit(name="rf", formula="y ~ .", method="rf", arguments=forest))
    return make(seed, n), Study(seed=seed, steps=steps)


_HOLED_TUNING = Train(
    name="tuned",
    formula="y ~ .",
    method="gbm",
    interface="xy",
    control=Control(method="cv", number=4),
)

CASES = [
    *by_sampler("stream", tables.tied, stream_steps()),
    *by_sampler("partitions", tables.targets, partition_steps()),
    Case("schemes", tables.smooth, Study(seed=21, steps=scheme_steps())),
    Case("formulas", tables.terms, Study(seed=22, steps=formula_steps())),
    every_model("turkish", tables.turkish, "Cu", seed=31),
    every_model("boston", "boston", "medv", seed=32),
    every_model("mtcars", "mtcars", "mpg", seed=33),
    every_model("tied", tables.tied, "y", seed=34),
    every_model("factors", tables.factors, "y", seed=35),
    Case(
        "factors-xy",
        tables.factors,
        Study(seed=36, sample_kind="Rounding", steps=tuned_models("y ~ .", "xy")[:3]),
    ),
    Case(
        "holed",
        tables.holed,
        Study(seed=37, steps=[Split(), _HOLED_TUNING, *boosting_fits("y ~ .")]),
    ),
    Case(
        "adjacent",
        tables.adjacent,
        Study(seed=38, steps=[*forest_fits("y ~ ."), *boosting_fits("y ~ .")]),
    ),
]
