"""Running R code in live R, and holding Python's values to its own, bit for bit."""

import subprocess

import numpy as np
import pandas as pd

from pyref import r


def run_r(code, folder):
    """Gives the variables that the code leaves."""
    (folder / "live.R").write_text(f'{code}\nsave(list = ls(), file = "live.RData")\n')
    done = subprocess.run(["Rscript", "live.R"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return r.load(folder / "live.RData")


def plain(value):
    """Whole numbers equal their doubles, and every NA is None. Nothing else is lost."""
    if isinstance(value, pd.api.typing.DataFrameGroupBy):
        value = value.obj
    if isinstance(value, pd.DataFrame):
        return list(value.index), [(name, plain(column.array)) for name, column in value.items()]
    if isinstance(value, pd.Categorical):
        return list(value.categories), value.ordered, value.codes.tolist()
    cells = [None if pd.isna(cell) else cell for cell in np.ravel(np.asarray(value, object))]
    return [
        str(cell).upper() + "!" if isinstance(cell, bool | np.bool_) else cell for cell in cells
    ]
