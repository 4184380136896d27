"""Grids and settings for tuning."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.r.values import is_factor, is_table, is_text, items

__all__ = ["expand_grid", "rpart_control"]


def expand_grid(axes: Mapping[str, Any], strings_as_factors: bool = True) -> pd.DataFrame:
    """Every combination, with the first column varying fastest."""
    columns = {name: _axis(values, strings_as_factors) for name, values in axes.items()}
    sizes = [len(values) for values in columns.values()]
    places = np.unravel_index(np.arange(math.prod(sizes)), sizes, order="F")
    return pd.DataFrame({n: columns[n][at] for n, at in zip(columns, places, strict=True)})


def _axis(values: Any, strings_as_factors: bool) -> Any:
    if is_table(values) or isinstance(values, dict):
        raise InputError("expand.grid needs vectors.")
    if is_factor(values):
        return pd.Categorical(values)
    found = items(values)
    if strings_as_factors and is_text(found):
        return pd.Categorical(found, pd.Series(found).dropna().unique())
    return found


def rpart_control(**given: Any) -> dict[str, Any]:
    """`rpart.control`, with R's defaults."""
    minsplit = given.get("minsplit", 3 * given["minbucket"] if "minbucket" in given else 20)
    sizes = {"minsplit": minsplit, "minbucket": round(minsplit / 3), "cp": 0.01, "maxcompete": 4}
    surrogates = {"maxsurrogate": 5, "usesurrogate": 2, "surrogatestyle": 0}
    return sizes | surrogates | {"maxdepth": 30, "xval": 10} | given
