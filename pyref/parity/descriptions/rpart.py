"""rpart's trees, alone and bagged."""

from typing import Any

import pandas as pd

from pyref.core.design import Column
from pyref.models.rpart import BaggedTrees, RPart, tables
from pyref.models.rpart.tree import Tree
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _tree(model: RPart) -> Description:
    table = model.cptable_
    return {
        "splits": _parts([model.tree_], model.columns_) | {"nsplit": table.pop("nsplit")},
        "statistics": {"variable.importance": model.variable_importance_},
        "shares": {**table},
    }


@describe.register
def _bag(model: BaggedTrees) -> Description:
    return {"splits": _parts(model.trees_, model.columns_)}


def _parts(trees: list[Tree], columns: tuple[Column, ...]) -> dict[str, Any]:
    """Nodes and splits are compared exactly, so their numbers hold R's order of summation too."""
    frame = pd.concat([tables.frame(tree, columns) for tree in trees]).reset_index()
    splits = pd.concat([tables.splits(tree, columns) for tree in trees])
    position = {column.name: place for place, column in enumerate(columns)}
    return {
        **frame.drop(columns="var"),
        **splits[["count", "improve", "index", "adj"]],
        "variable": [position[name] for name in splits["var"]],
        "sides": ["LR-".index(side) for side in "".join(splits["sides"])],
    }
