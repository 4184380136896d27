"""caret's `preProcess` objects."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pyref.caret.preprocessing import Preprocessor
from pyref.caret.preprocessing.filters import Removal
from pyref.caret.preprocessing.imputation import MedianFill, NeighbourFill
from pyref.caret.preprocessing.powers import BoxCox, YeoJohnson
from pyref.caret.preprocessing.projections import Components, SpatialSign
from pyref.caret.preprocessing.scaling import Center, Range, Scale
from pyref.caret.preprocessing.transform import Transform
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.values import as_frame


def import_preprocess(saved: RObject, columns: tuple[Column, ...] | None = None) -> Preprocessor:
    """For a design with these columns or, without them, for the numbers that the steps name."""
    steps = saved["method"]
    if steps.type != "list":
        raise InputError("pyref cannot open a preProcess whose steps do not list their columns.")
    for name in steps.names:
        if name not in _STEPS and name != "ignore":
            raise InputError(f"pyref does not have the preprocessing step {name!r}.")
    listed = [names.strings() for step, names in steps.items() if step != "ignore"]
    named = list(dict.fromkeys(name for names in listed for name in names))
    encoder = Encoder(tuple(map(Column, named)) if columns is None else columns)
    transforms = dict(_transforms(saved, encoder.columns))
    return Preprocessor(transforms, encoder, knows_order=columns is not None)


def _transforms(saved: RObject, columns: tuple[Column, ...]) -> Iterator[tuple[str, Transform]]:
    design = Design(np.empty((0, len(columns))), columns)
    for step, read in _STEPS.items():
        if names := _columns_of(step, saved, design):
            transform = read(saved, _positions(design, names), names)
            design = transform.apply(design)
            yield step, transform


def _columns_of(step: str, saved: RObject, design: Design) -> list[str]:
    if step in ("BoxCox", "YeoJohnson"):
        return list(_powers(saved.get("bc" if step == "BoxCox" else "yj")))
    names = saved["method"].get(step).strings()
    if step == "spatialSign" and step in saved.get("wildcards").get("PCA").strings():
        return names + design.names[-_loadings(saved).shape[0] :]
    return names


def _positions(design: Design, names: list[str]) -> Ints:
    places = {c.name: place for place, c in enumerate(design.columns) if c.kind == "number"}
    for name in names:
        if name not in places:
            raise InputError(f"The preprocessing uses {name!r}, which is no numeric predictor.")
    if len(set(names)) < len(names):
        raise InputError("A preprocessing step lists a column twice.")
    return np.array([places[name] for name in names])


def _powers(saved: RObject) -> dict[str, float]:
    """By column, without those for which none was found. A list holds an object for each."""
    found = [fit["lambda"].numbers().item() for fit in saved] if saved.type == "list" else None
    powers = zip(saved.names, saved.numbers() if found is None else found, strict=True)
    return {name: power for name, power in powers if not np.isnan(power)}


def _figures(saved: RObject, names: list[str]) -> Floats:
    return saved.numbers().reshape(len(names))


def _box_cox(saved: RObject, positions: Ints, names: list[str]) -> BoxCox:
    (fudge,) = {float(saved["bc"][name]["fudge"].item()) for name in names}
    return BoxCox(positions, names, np.array(list(_powers(saved["bc"]).values())), fudge)


def _yeo_johnson(saved: RObject, positions: Ints, names: list[str]) -> YeoJohnson:
    return YeoJohnson(positions, names, np.array(list(_powers(saved["yj"]).values())))


def _range(saved: RObject, positions: Ints, names: list[str]) -> Range:
    low, high = saved["ranges"].numbers().reshape(2, len(names))
    lower, upper = saved.get("rangeBounds").numbers().tolist() or (0.0, 1.0)
    return Range(positions, names, low, high, lower, upper)


def _neighbour_fill(saved: RObject, positions: Ints, names: list[str]) -> NeighbourFill:
    summary = saved["knnSummary"].attr("generic").item()
    if summary not in ("mean", "median"):
        raise InputError("knnImpute has a knnSummary other than mean and median.")
    data = saved["data"]
    if data.type == "list":
        donors = as_frame(data)[names].to_numpy(float).T
    else:
        donors = data.numbers().T[[data.dimnames(1).index(name) for name in names]]
    if donors.ndim != 2 or len(donors) != len(names) or not np.isfinite(donors).all():
        raise InputError("The training rows that knnImpute saved are not complete.")
    k = require_count("k", int(saved["k"].integers().item()))
    return NeighbourFill(positions, names, np.ascontiguousarray(donors), k, summary)


def _loadings(saved: RObject) -> Floats:
    """A single component is saved as a vector."""
    return saved["rotation"].numbers().reshape(len(saved["method"]["pca"]), -1).T


def _components(saved: RObject, positions: Ints, names: list[str]) -> Components:
    components = Components(positions, names, np.ascontiguousarray(_loadings(saved)))
    kept = set(names).intersection(saved["method"].get("spatialSign").strings())
    if kept and kept != set(names):
        raise InputError("pyref cannot take the spatial sign of only some of pca's columns.")
    return replace(components, keeps_inputs=bool(kept))


# In the order in which R applies them. It does not save which filter removed a column.
_STEPS: dict[str, Callable[[RObject, Ints, list[str]], Transform]] = {
    "remove": lambda saved, at, names: Removal(at, names),
    "BoxCox": _box_cox,
    "YeoJohnson": _yeo_johnson,
    "range": _range,
    "center": lambda saved, at, names: Center(at, names, _figures(saved["mean"], names)),
    "scale": lambda saved, at, names: Scale(at, names, _figures(saved["std"], names)),
    "knnImpute": _neighbour_fill,
    "medianImpute": lambda saved, at, names: MedianFill(
        at, names, _figures(saved["median"], names)
    ),
    "pca": _components,
    "spatialSign": lambda saved, at, names: SpatialSign(at, names),
}

IMPORTERS = {"preProcess": import_preprocess}
