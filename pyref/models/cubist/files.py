"""The text that Quinlan's program reads and writes.

Columns and levels go by made-up names, such as x2 and x2v1, so no name can be taken for syntax.
"""

import re
from collections.abc import Sequence

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column, Design
from pyref.core.errors import InputError

_USAGE_LINE = re.compile(r"^\t  (.{3})[% ]   (.{3})[% ]    x(\d+)$", re.MULTILINE)


def names_file(columns: Sequence[Column]) -> str:
    lines = ["outcome.", "outcome: continuous."]
    for position, column in enumerate(columns):
        if len(column.levels) == 1:
            raise InputError(f"The factor {column.name!r} has one level, and Cubist needs two.")
        levels = ",".join(_level_names(position, column))
        order = "[ordered]" if column.kind == "ordered" else ""
        lines.append(f"x{position}: {order}{levels or 'continuous'}.")
    return "\n".join(lines) + "\n"


def _level_names(position: int, column: Column) -> list[str]:
    return [f"x{position}v{level}" for level in range(len(column.levels))]


def predictor_lines(design: Design) -> list[str]:
    """Each row without its target. Numbers have the 15 digits that R writes."""
    template = "".join(
        f",x{position}v%.0f" if column.levels else ",%.15g"
        for position, column in enumerate(design.columns)
    )
    values = design.values - [bool(column.levels) for column in design.columns]
    lines = [template % tuple(row) for row in values.tolist()]
    for row in np.flatnonzero(np.isnan(values).any(axis=1)):
        lines[row] = re.sub(r"[^,]*nan", "?", lines[row])
    return lines


def data_file(design: Design, target: Floats | None = None) -> str:
    outcomes = ["?"] * len(design) if target is None else [f"{y:.15g}" for y in target.tolist()]
    return "\n".join(map(str.__add__, outcomes, design.derived(predictor_lines)))


def model_values(model: str, field: str) -> Floats:
    """Every value of one numeric field of a model file."""
    return np.array(re.findall(rf'\b{field}="([^"]*)"', model), float)


def with_neighbours(model: str, neighbors: int, maxd: float) -> str:
    setting = f'insts="1" nn="{neighbors}" maxd="{maxd}"' if neighbors else 'insts="0"'
    return re.sub(r'insts="\d"( nn="\d" maxd="[^"]*")?', setting, model, count=1)


def usage_table(output: str) -> Ints:
    """As listed: a column's share of cases in conditions and in models, and its position."""
    rows = [[int(field.strip() or 0) for field in line] for line in _USAGE_LINE.findall(output)]
    return np.array(rows, np.int64).reshape(-1, 3)


def rules_text(output: str, columns: Sequence[Column]) -> str:
    """The listing of the rules, under the columns' and levels' own names."""

    def own_name(found: re.Match[str]) -> str:
        column = columns[int(found[1])]
        return column.name if found[2] is None else column.levels[int(found[2])]

    listing = output[output.index("\nModel") : output.index("\nEvaluation on training data")]
    return re.sub(r"\bx(\d+)(?:v(\d+))?\b", own_name, listing).strip()
