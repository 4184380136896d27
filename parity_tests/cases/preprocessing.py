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
_XY_FOREST = _FOREST | {"interface": "xy"}


def steps(*names, **options):
    control = Control(**_CV, pre_proc_options=options or None)
    return {"pre_process": list(names), "control": control}


def gapped():
    """Synthetic: `tied`, with gaps in the numbers, so that many neighbours are equally near."""
    table = tables.tied().drop(columns=["flat", "copy"])
    return table.assign(
        b=table["b"].mask(table.index % 7 == 0), c=table["c"].mask(table.index % 5 == 1)
    )


def preprocessed(name, table, models, *, recipes=_RECIPES, formula="y ~ ."):
    crossed = [model | recipe for model in models for recipe in recipes]
    steps = [Split(), *numbered(Train, crossed, formula=formula, tune_length=2)]
    return Case(f"preprocess-{name}", table, Study(seed=41, steps=steps))


CASES = [
    preprocessed("tied", tables.tied, [_FOREST]),
    preprocessed("factors", tables.factors, [_FOREST, _XY_FOREST]),
    preprocessed("holed", tables.holed, [_BOOSTER | {"interface": "xy"}]),
    preprocessed(
        "smooth",
        tables.smooth,
        [{"method": "lm"}, {"method": "earth"}, {"method": "svmRadial"}],
        recipes=[_RECIPES[0], _RECIPES[-1]],
    ),
    preprocessed("turkish", tables.turkish, [_FOREST], recipes=_RECIPES[:1], formula="Cu ~ ."),
    preprocessed(
        "filters",
        tables.tied,
        [_FOREST],
        recipes=[
            steps("zv", "corr", "spatialSign"),
            steps("nzv", "corr", "range", cutoff=0.7),
        ],
    ),
    preprocessed(
        "rare-levels",
        tables.factors,
        [{"method": "lm"}],
        recipes=[steps("nzv", "BoxCox", "pca", thresh=0.8)],
    ),
    preprocessed(
        "beside-factors",
        tables.terms,
        [_XY_FOREST],
        recipes=[steps("YeoJohnson", "spatialSign")],
    ),
    preprocessed(
        "powers",
        tables.turkish,
        [_XY_FOREST],
        recipes=[steps("BoxCox", fudge=0.15), steps("YeoJohnson", "center")],
        formula="Cu ~ .",
    ),
    # The last bits of components depend on the BLAS, so no tree is grown on them here.
    preprocessed(
        "components",
        "boston",
        [{"method": "lm", "interface": "xy"}],
        recipes=[steps("YeoJohnson", "pca"), steps("corr", "range", "pca")],
        formula="medv ~ .",
    ),
    preprocessed(
        "mtcars",
        "mtcars",
        [{"method": "earth"}],
        recipes=[steps("corr", "BoxCox", "pca", "spatialSign")],
        formula="mpg ~ .",
    ),
    preprocessed(
        "imputed",
        gapped,
        [_XY_FOREST],
        recipes=[steps("knnImpute", k=3), steps("YeoJohnson", "medianImpute")],
    ),
    preprocessed(
        "imputed-dummies",
        tables.holed,
        [{"method": "lm"}],
        recipes=[steps("knnImpute"), steps("nzv", "medianImpute", "pca")],
        formula="y ~ depth + soil + grade",
    ),
    preprocessed(
        "options",
        tables.smooth,
        [{"method": "earth"}],
        recipes=[steps("YeoJohnson", "pca", thresh=0.6), steps("pca", pca_comp=3)],
    ),
    preprocessed(
        "more-options",
        gapped,
        [_XY_FOREST],
        recipes=[
            steps("nzv", "knnImpute", freq_cut=1.05, unique_cut=6),
            steps("YeoJohnson", "medianImpute", num_unique=7),
        ],
    ),
]
