"""What the [split] of a study file means: rows drawn as R or MATLAB would, or read from a file."""

import numpy as np
import pandas as pd

from pyref.core.formula import Formula
from pyref.models.network.division import Division, positions
from pyref.parity.r_steps import training_rows
from pyref.parity.splits import Splits, read_splits
from pyref.parity.study_format import Sections, SplitSection
from pyref.protocol import Split
from pyref.random import MatlabRandom, RRandom


def plan_split(
    sections: Sections, table: pd.DataFrame, sampler: str
) -> tuple[Splits, Split | None]:
    """The rows, and the step by which an engine in R's stream comes to them by itself."""
    split, source, n_rows = sections.split, sections.source, len(table)
    if split is None:
        return Splits(n_rows, np.arange(n_rows)), None
    _check_keys(sections, split, sampler)
    if split.file is not None:
        with source.at("split", "file"):
            splits = read_splits(sections.file(split.file), n_rows, split.index_base)
        return splits, Split(rows=splits.training.tolist()) if splits.holds_rows_out else None
    if split.train is None:
        raise source.mistake(("split",), 'Give a share, as in train = 0.8, or file = "splits.csv".')

    if sampler == "MATLAB":
        rest = 1 - split.train
        validation = rest / 2 if split.validation is None else split.validation
        if split.train + validation >= 1:
            raise source.mistake(("split", "validation"), "It leaves no rows to test on.")
        with source.at("split", "train"):
            ratios = (split.train, validation, round(rest - validation, 12))
            division = Division.of("dividerand", np.round(ratios, 12).tolist(), None, n_rows)
        roles = division.roles(MatlabRandom(sections.head.seed).rand(n_rows).reshape(1, -1))
        return Splits(n_rows, *positions(roles[0])[:2]), None

    column = split.stratify or None
    if column is True:
        column = Formula.parse(sections.head.formula, list(table)).response.sources[0]
    step = Split(p=split.train, stratify_by=column)
    with source.at("split", "train"):
        rng = RRandom(sections.head.seed, "Rounding" if sampler == "Rounding" else "Rejection")
        return Splits(n_rows, training_rows(step, table, rng)), step


def _check_keys(sections: Sections, split: SplitSection, sampler: str) -> None:
    if split.file is not None:
        unfit = dict.fromkeys(("train", "validation", "stratify"), "the file gives the rows")
    elif sampler == "MATLAB":
        unfit = {"index_base": "it goes with file", "stratify": "dividerand does not stratify"}
    else:
        unfit = {"index_base": "it goes with file", "validation": "only networks use such rows"}
    for key, reason in unfit.items():
        if key in split.model_fields_set:
            raise sections.source.mistake(("split", key), f"Remove it: {reason}.")
