"""One tiny fitted model of every kind, on synthetic rows.

`python -m tests.model_samples tests/formats/NAME.pyref` keeps, in a new file and beside their
predictions, those that hold a kind or a field which no kept file has yet.
"""

import json
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

import pyref
from pyref import MatlabRandom, caret, geotech, matlab, models
from pyref.caret.methods import METHODS
from pyref.caret.preprocessing.recipe import STEPS
from pyref.geotech.site import SiteModel
from pyref.geotech.site.candidates import candidates_for
from pyref.geotech.site.tuning import Tuned, blended
from pyref.store.container import read_parts

KEPT = Path(__file__).parent / "formats"


def synthetic_rows(count, seed):
    draw = MatlabRandom(seed).rand
    table = pd.DataFrame({"a": 1 + 9 * draw(count), "b": np.exp(draw(count)), "c": draw(count)})
    table["g"] = np.resize(["clay", "silt", "sand"], count)
    table["y"] = 2 * table["a"] + table["b"] ** 2 + 9 * (table["g"] == "clay") + draw(count)
    return table.round(2)


ROWS, NEW_ROWS = synthetic_rows(24, 1), synthetic_rows(6, 2)
NUMBERS, MIXED, Y = ROWS[["a", "b", "c"]], ROWS[["a", "b", "g"]], ROWS["y"]
FORMULA = "y ~ log(a) + b + g"

ESTIMATORS = {
    "AvNNet": {"size": 1, "repeats": 2, "linout": True, "random_state": 1},
    "BaggedTrees": {"nbagg": 2, "minsplit": 8, "random_state": 1},
    "Cubist": {"committees": 2, "neighbors": 2, "random_state": 1},
    "Earth": {"degree": 2},
    "ENet": {"lam": 0.1, "fraction": 0.7},
    "FitNet": {"hidden_sizes": 2, "epochs": 3, "random_state": 1},
    "GBM": {"n_trees": 3, "interaction_depth": 2, "n_minobsinnode": 2, "random_state": 1},
    "GeneticProgram": {"population_size": 20, "generations": 2, "random_state": 1},
    "GLM": {"family": "Gamma", "link": "log"},
    "GLMNet": {"nlambda": 5, "lam": 0.2},
    "KNN": {"k": 3},
    "KSVM": {"random_state": 1},
    "LinearModel": {},
    "NNet": {"size": 1, "linout": True, "skip": True, "random_state": 1},
    "PCR": {"ncomp": 2, "scale": True},
    "PLS": {"ncomp": 2},
    "RandomForest": {"ntree": 3, "mtry": 2, "importance": True, "random_state": 1},
    "RPart": {"minsplit": 6, "xval": 2, "random_state": 1},
    "SVR": {"C": 10, "gamma": 0.3},
    "XGBoost": {"nrounds": 2, "max_depth": 2, "seed": 1},
}

_SMALL = {"ntree": 3, "nbagg": 2, "n.minobsinnode": 2, "n.trees": 3, "nrounds": 2, "linout": True}


def _estimator(name):
    return getattr(models, name)(**ESTIMATORS[name]).fit(FORMULA, ROWS)


def _trained(method):
    record = METHODS[method]
    design = caret.train(FORMULA, ROWS, "lm", control=caret.TrainControl("none"), rng=1).design
    grid = record.grid(design, Y.to_numpy(), 2, pyref.RRandom(1)).tail(1)
    grid = grid.assign(**{name: value for name, value in _SMALL.items() if name in grid})
    own = {name: value for name, value in _SMALL.items() if name in record.free_arguments()}
    control = caret.TrainControl("none")
    return caret.train(FORMULA, ROWS, method, tune_grid=grid, control=control, rng=1, **own)


def _worst(data):
    return {"worst": float(np.abs(data["obs"] - data["pred"]).max())}


def _resampled():
    control = caret.TrainControl(
        "boot",
        number=2,
        save_predictions="all",
        summary_function=_worst,
        prediction_bounds=(9, True),
    )
    options = {"metric": "worst", "maximize": False, "pre_process": ["pca"], "weights": ROWS["c"]}
    return caret.train(MIXED, Y, "rpart", control=control, rng=1, minsplit=6, **options)


def _members():
    control = caret.TrainControl("cv", index=caret.create_folds(Y, 2, return_train=True, rng=1))
    return caret.caret_list(NUMBERS, Y, method_list=["lm", "pls"], control=control, rng=1)


def _own_estimator():
    control = caret.TrainControl("cv", number=2)
    return caret.train(NUMBERS, Y, models.SVR(), tune_grid={"C": [1, 2.5]}, control=control, rng=1)


def _network():
    net = models.FitNet([2, 2], transfer_fcn="logsig", epochs=2, random_state=MatlabRandom(0))
    return net.fit(NUMBERS.assign(c=1.0), ROWS[["y", "c"]])


def _stack():
    members = [("lm", models.LinearModel()), ("knn", models.KNN(2))]
    return models.WeightedStack(members, cv=KFold(2)).fit(NUMBERS, Y)


def _places(rows):
    return pd.DataFrame({"x": 9 * rows["a"], "y": 9 * rows["b"], "depth": 9 * rows["c"]})


def _site():
    """With the blend in place of the winner, since it holds every kind of surface."""
    places = _places(ROWS)
    model = SiteModel().fit(places.assign(hole=ROWS.index // 2, N=Y))
    members = [
        Tuned(each, {name: rungs[-1] for name, rungs in each.ladders.items()}, Y.to_numpy(), 0)
        for each in candidates_for(places.to_numpy())
    ]
    blend = blended(members, Y.to_numpy()).candidate
    model._surface = blend.fit(places.to_numpy(), Y.to_numpy(), {})
    return model


_STRESSES = Y, 10 * ROWS["b"], 40 * ROWS["a"]

SAMPLES = {
    **{name: partial(_estimator, name) for name in ESTIMATORS},
    "two outputs": _network,
    "WeightedStack": _stack,
    "RegressionSVM": lambda: matlab.fitrsvm(NUMBERS, Y, standardize=True),
    "resampled": _resampled,
    "own estimator": _own_estimator,
    "CaretEnsemble": lambda: caret.caret_ensemble(_members(), rng=1),
    "CaretStack": lambda: caret.caret_stack(_members(), "lm", rng=1),
    "CaretList": _members,
    **{f"train {method}": partial(_trained, method) for method in METHODS},
    **{f"step {step}": partial(caret.pre_process, NUMBERS, step) for step in STEPS},
    "DummyVars": lambda: caret.dummy_vars("~ a * g", ROWS),
    "SiteModel": _site,
    "Proportional": lambda: geotech.Proportional.fit(*_STRESSES),
    "Shansep": lambda: geotech.Shansep.fit(*_STRESSES),
    "PowerLaw": lambda: geotech.PowerLaw.fit(*_STRESSES),
    "Correlation": lambda: next(iter(geotech.SPT_CORRELATIONS.values())),
}


def fitted(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # so few rows draw warnings that are beside the point
        return SAMPLES[name]()


def predictions(model, rows=NEW_ROWS):
    if isinstance(model, geotech.Proportional | geotech.Shansep | geotech.PowerLaw):
        return model.predict(10 * rows["b"], 40 * rows["a"])
    if isinstance(model, SiteModel):
        table = model.predict(_places(rows), mask=False)
        return table.assign(masked=table["masked"].str.len()).to_numpy(float)
    if isinstance(model, geotech.Correlation):
        return model.predict(rows.assign(N60=rows["a"]))
    if isinstance(model, caret.Preprocessor):
        gaps = any("Impute" in step for step in model.method)
        rows = rows[["a", "b", "c"]].assign(b=rows["b"].mask(gaps & (rows["g"] == "silt")))
    return np.asarray(model.predict(rows), float)


def nodes_in(node):
    """Every list and object of a file's structure."""
    if isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from nodes_in(child)


def stored_fields(path):
    """Each kind in a file, with each field that it has there."""
    nodes = nodes_in(json.loads(read_parts(path).structure))
    objects = [node for node in nodes if isinstance(node, dict) and {"kind", "fields"} <= set(node)]
    return {(node["kind"], field) for node in objects for field in node["fields"]}


def keep(path):
    if path.exists():
        sys.exit(f"{path} stands for users' files, and is never rewritten. Choose a new name.")
    known, new = set().union(*map(stored_fields, KEPT.glob("*.pyref"))), {}
    for name in SAMPLES:
        pyref.save(model := fitted(name), path)
        if not stored_fields(path) <= known:
            known, new[name] = known | stored_fields(path), model
    path.unlink()
    if not new:
        sys.exit("The kept files hold every kind and field already.")
    pyref.save(new, path, provenance={"data": "synthetic"})
    expected = {name: predictions(model).tolist() for name, model in new.items()}
    record = {"synthetic rows": NEW_ROWS.to_dict("list"), "predictions": expected}
    path.with_suffix(".json").write_text(json.dumps(record) + "\n")


if __name__ == "__main__":
    keep(Path(sys.argv[1]))
