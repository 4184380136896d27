"""A tree as the tables that R shows."""

import numpy as np
import pandas as pd

from pyref.core.design import Column
from pyref.models.rpart.tree import LEFT, RIGHT, UNDECIDED, Tree

_LETTERS = {LEFT: "L", UNDECIDED: "-", RIGHT: "R"}


def frame(tree: Tree, columns: tuple[Column, ...]) -> pd.DataFrame:
    """One row for each node, by its number."""
    nodes, names = tree.nodes, np.full(len(tree.nodes), "<leaf>", object)
    made = tree.splits[nodes["first_split"][tree.is_split]]
    names[tree.is_split] = [columns[variable].name for variable in made["variable"]]
    return pd.DataFrame(
        {
            "var": names,
            **{field: nodes[field] for field in ("n", "wt", "dev", "yval", "complexity")},
            "ncompete": nodes["n_ranked"] - tree.is_split,
            "nsurrogate": nodes["n_surrogates"],
        },
        index=pd.Index(nodes["number"], name="node"),
    )


def splits(tree: Tree, columns: tuple[Column, ...]) -> pd.DataFrame:
    """One row for each split.

    `sides` spells where each level goes or, for a number, the values below and from `index`.
    """
    (node, rank), records = tree.places(), tree.splits
    used = [columns[variable] for variable in records["variable"]]
    is_ranked = rank < tree.nodes["n_ranked"][node]
    return pd.DataFrame(
        {
            "node": tree.nodes["number"][node],
            "role": np.select([rank == 0, is_ranked], ["primary", "competitor"], "surrogate"),
            "var": [column.name for column in used],
            "count": records["count"],
            "improve": records["improve"],
            "index": np.where([bool(column.levels) for column in used], np.nan, records["point"]),
            "adj": records["adj"],
            "sides": list(map(_spelled, used, records, tree.sides)),
        }
    )


def _spelled(column: Column, split: np.void, sides: np.ndarray) -> str:
    low = split["ncat"]
    if column.kind == "factor":
        taken = sides[: len(column.levels)].tolist()
    elif column.kind == "ordered":
        taken = [
            low if code < split["point"] else -low for code in range(1, len(column.levels) + 1)
        ]
    else:
        taken = [low, -low]
    return "".join(_LETTERS[side] for side in taken)
