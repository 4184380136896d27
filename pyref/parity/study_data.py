"""The table that a study file names, with the columns that it uses."""

import re

import pandas as pd

from pyref.core.errors import InputError, require_choice
from pyref.core.expressions import tokenize
from pyref.core.formula import Formula
from pyref.parity.study_format import Sections
from pyref.tables import Table, read_table
from pyref.tables.frames import factor_column, loose_label, typed_column

_UNNAMED = re.compile(r"#\d+")
_MOST_LINES_LISTED = 10


def read_data(sections: Sections) -> tuple[pd.DataFrame, list[str]]:
    """The table, indexed by its lines in the file, and notes on any rows that were dropped."""
    source, data, table = sections.source, sections.data, _read_file(sections)
    for key in ("ignore", "factors", "ordered", "levels"):
        for name in getattr(data, key):
            with source.at("data", key):
                require_choice("column", name, list(table.cells))
    if unlisted := [name for name in data.ordered if name not in data.levels]:
        advice = f'Give the order, as in levels."{unlisted[0]}" = ["low", "high"].'
        raise source.mistake(("data", "ordered"), advice)

    headers = [name for name in table.cells if name not in data.ignore]
    used, modelled = _columns_used(sections, headers)
    frame = pd.DataFrame({name: _column(sections, table, name) for name in headers if name in used})
    for name in modelled.difference(data.levels):
        _refuse_slips(sections, frame[name])
    last_label = table.cells.iloc[-1, 0]
    is_lone = (table.cells.iloc[:, 0] == last_label).sum() == 1
    if table.is_summary().iloc[-1] and is_lone and table.cells.columns[0] not in data.levels:
        raise source.mistake(
            ("data", "file"),
            f"{table.path}, line {frame.index[-1]}: the row {last_label!r} looks like a summary. "
            "Delete it or, if it is an observation, list its column's levels.",
        )

    incomplete = frame.index[frame[list(modelled)].isna().any(axis=1)]
    if not (data.drop_incomplete and incomplete.size):
        return frame, []
    lines = ", ".join(map(str, incomplete[:_MOST_LINES_LISTED]))
    more = ", ..." if incomplete.size > _MOST_LINES_LISTED else ""
    note = f"Dropped {incomplete.size} of {len(frame)} rows as incomplete: line {lines}{more}."
    return frame.drop(incomplete), [note]


def _read_file(sections: Sections) -> Table:
    data = sections.data
    try:
        return read_table(sections.file(data.file), sheet=data.sheet, encoding=data.encoding)
    except InputError as error:
        # The reader's advice names the options of the command line.
        text = re.sub(r"--encoding ([\w-]+)", r'encoding = "\1"', str(error))
        text = text.replace("--sheet", 'sheet = "NAME"')
        raise sections.source.mistake(("data", "file"), text) from error


def _columns_used(sections: Sections, headers: list[str]) -> tuple[set[str], set[str]]:
    """Those that the study names in any way, and those that a model needs values of."""
    named, modelled, weights = set(), set(), set()
    for model, section in sections.models.items():
        if section.weights is not None:
            with sections.source.at("models", model, "weights"):
                require_choice("column", section.weights, headers)
            weights.add(section.weights)
    for model in sections.models:
        text, key = sections.formula_of(model)
        with sections.source.at(*key):
            formula = Formula.parse(text, headers)
            own = [token.text for token in tokenize(text) if token.kind == "name"]
            for name in own:
                require_choice("column", name, headers)
        for variable in (formula.response, *formula.variables):
            modelled.update(variable.sources)
            if unmeant := weights.intersection(variable.sources).difference(own):
                raise sections.source.mistake(
                    key,
                    f"The dot makes a predictor of the weights, {min(unmeant)!r}. "
                    "Subtract that column, as in y ~ . - w.",
                )
        named.update(own)
    if unnamed := sorted(filter(_UNNAMED.fullmatch, modelled - named)):
        raise sections.source.mistake(
            ("data", "file"),
            f"Column {unnamed[0]} has no name, and may hold R's row names. Name it, or add "
            f'ignore = ["{unnamed[0]}"].',
        )
    if sections.split and isinstance(sections.split.stratify, str):
        with sections.source.at("split", "stratify"):
            require_choice("column", sections.split.stratify, headers)
        modelled.add(sections.split.stratify)
    return named | modelled | weights, modelled | weights


def _refuse_slips(sections: Sections, column: pd.Series) -> None:
    """R would take "Clay" and "clay" for two soils without a word."""
    seen: dict[str, str] = {}
    for label in column.cat.categories if column.dtype == "category" else ():
        if (other := seen.setdefault(loose_label(label), label)) != label:
            raise sections.source.mistake(
                ("data", "file"),
                f"Column {column.name!r} has {label!r} in line {(column == label).idxmax()} and "
                f"{other!r} in line {(column == other).idxmax()}. Spell them alike or, if they "
                "differ on purpose, list the column's levels.",
            )


def _column(sections: Sections, table: Table, name: str) -> pd.Series:
    data = sections.data
    if name in data.levels:
        with sections.source.at("data", "levels", name):
            levels = list(map(str, data.levels[name]))
            return factor_column(table, name, levels, ordered=name in data.ordered)
    if name in data.factors:
        return factor_column(table, name)
    try:
        return typed_column(table, name)
    except InputError as error:
        advice = f'Correct it or, if the column holds labels, add factors = ["{name}"].'
        raise sections.source.mistake(("data", "file"), f"{error} {advice}") from error
