"""The stored forms of those classes that are not kept attribute by attribute."""

from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.methods import METHODS, Method
from pyref.caret.methods.foreign import ForeignMethod
from pyref.caret.methods.record import NO_PARAMETER
from pyref.caret.stacks import _GREEDY
from pyref.core.design import Design
from pyref.core.errors import InputError, require_choice
from pyref.geotech.site.reach import Reach
from pyref.geotech.spt_correlations import Correlation, Evidence
from pyref.models.network.architecture import TRANSFERS, Architecture
from pyref.models.rpart.tree import Tree
from pyref.models.xgboost import XGBoost
from pyref.random import MatlabRandom, RRandom
from pyref.store.checks import require, require_array, require_indices
from pyref.store.kind import Fields


def take_design(design: Design) -> Fields:
    return {"values": design.values, "columns": design.columns}


def take_r_stream(stream: RRandom) -> Fields:
    return {"values": stream.random_seed.astype(np.int32)}


def take_matlab_stream(stream: MatlabRandom) -> Fields:
    return {"state": stream.state.astype(np.uint32)}


def make_matlab_stream(state: Any) -> MatlabRandom:
    stream = MatlabRandom(0)
    require_array("the state", state, len(stream.state), dtype=np.uint32)
    require_indices("the spent words", state[-1:], len(state))
    stream.state = state
    return stream


def take_architecture(shape: Architecture) -> Fields:
    return {"sizes": shape.sizes.tolist(), "transfers": [TRANSFERS[t] for t in shape.transfers]}


def take_tree(tree: Tree) -> Fields:
    def by_field(records: Any) -> Fields:
        return {name: records[name] for name in records.dtype.names}

    return {"nodes": by_field(tree.nodes), "splits": by_field(tree.splits), "sides": tree.sides}


def make_tree(nodes: Fields, splits: Fields, sides: Any) -> Tree:
    tree = Tree.empty(len(nodes["number"]), len(splits["variable"]), 0)
    for records, saved in ((tree.nodes, nodes), (tree.splits, splits)):
        for name in records.dtype.names or ():
            require_array(name, saved[name], len(records), dtype=records[name].dtype)
            records[name] = saved[name]
    return tree._replace(sides=sides)


def take_booster(model: XGBoost) -> Fields:
    """In the library's JSON, which can be checked without it."""
    if not hasattr(model, "raw_"):
        return dict(vars(model))
    return vars(model) | {"raw_": np.frombuffer(model.booster().save_raw("json"), np.uint8)}


def _records() -> dict[str, Method]:
    return METHODS | {"greedyMSE": _GREEDY}


def take_method(record: Method) -> Fields:
    for name, known in _records().items():
        if known is record:
            return {"name": name}
    raise InputError(f"Cannot save the method {record.label!r}, which is not one of pyref's.")


def make_method(name: str) -> Method:
    require_choice("method", name, _records())
    return _records()[name]


def take_own_method(record: ForeignMethod) -> Fields:
    grid: Any = record.grid
    return {"estimator": record.prototype, "grid": grid()}


def make_own_method(estimator: Any, grid: Any) -> ForeignMethod:
    return ForeignMethod.of(estimator, None if list(grid.columns) == [NO_PARAMETER] else grid)


def take_reach(reach: Reach) -> Fields:
    holes = np.column_stack([reach._tree.data, reach._deepest])
    return {"holes": holes, "max_distance": reach.max_distance}


def make_reach(holes: Any, max_distance: float) -> Reach:
    require_array("boreholes", holes, None, 3)
    tests = pd.DataFrame(holes, columns=["x", "y", "depth"]).assign(hole=range(len(holes)))
    return Reach(tests, float(max_distance))


def take_correlation(correlation: Correlation) -> Fields:
    names = ("authors", "source", "coefficients", "intercept", "soil")
    held = {name: getattr(correlation, name) for name in names}
    return held | {"evidence": correlation.evidence.name.lower()}


def make_correlation(evidence: str, **others: Any) -> Correlation:
    numbers = [others["intercept"], *others["coefficients"].values()]
    require(all(isinstance(n, int | float) for n in numbers), "a coefficient is not a number")
    return Correlation(evidence=Evidence[evidence.upper()], **others)
