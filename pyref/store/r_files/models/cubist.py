"""Cubist's fits, which R saves as the program's own texts.

The program trusts what it reads, so each text is checked and written again, under our names.
"""

import re
from collections.abc import Iterator

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.models.cubist import Cubist, files
from pyref.models.single_precision import require_single_precision
from pyref.store.cubist_checks import require_rules
from pyref.store.r_files.checks import finite
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import reading_with, require_same_columns, with_spans

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_FIELD = re.compile(rf"\b(\w++)=({_QUOTED}(?:,{_QUOTED})*+)")


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _columns(saved: RObject) -> tuple[Column, ...]:
    """From the last lines of the names file, which list each column's levels."""
    if saved.get("caseWeights").item():
        raise InputError("pyref cannot open a Cubist fit with case weights.")
    names = saved["vars"]["all"].strings()
    lines = saved["names"].item().splitlines()[-len(names) :]
    columns = []
    for name, line in zip(names, lines, strict=True):
        listed = line.partition(": ")[2].removesuffix(".")
        levels = tuple(listed.removeprefix("[ordered]").split(","))
        if listed == "continuous":
            columns.append(Column(name))
        elif len(levels) < 2 or len(set(levels) - {"N/A", "?"}) < len(levels):
            raise InputError(f"Cubist could not tell the levels of {name!r} apart.")
        else:
            kind = listed.startswith("[ordered]")
            columns.append(Column(name, "ordered" if kind else "factor", levels))
    return tuple(columns)


def _code(column: Column, level: str) -> int:
    if level not in column.levels:
        raise InputError(f"Cubist saved {level!r}, which is no level of {column.name!r}.")
    return column.levels.index(level)


def _rows(text: str, columns: tuple[Column, ...]) -> tuple[Design, Floats]:
    rows = []
    for line in text.splitlines():
        target, *cells = _unescaped(line).split(",")
        values = (
            np.nan if cell == "?" else _code(column, cell) + 1 if column.levels else float(cell)
            for column, cell in zip(columns, cells, strict=True)
        )
        rows.append([float(target), *values])
    require_count("The number of training rows", len(rows), 2)
    table = np.array(rows)
    design, targets = Design(table[:, 1:], columns), table[:, 0]
    require_single_precision("Cubist", design, targets)
    return design, targets


def _renamed(text: str, columns: tuple[Column, ...]) -> Iterator[str]:
    """The lines of a model file. It first lists the target and the columns in their order."""
    lines = [_FIELD.findall(line) for line in text.splitlines()[1:]]
    listed = [line[0][1] for line in lines[1 : len(columns) + 2]]
    places = {name: place for place, name in enumerate(listed, start=-1)}
    for line in lines:
        fields, place = [], -1
        for field, value in line:
            written = value
            if field == "att":
                place = places[value]
                written = f'"x{place}"' if place >= 0 else '"outcome"'
            elif field in ("mode", "val", "elts") and place >= 0:
                levels = (_unescaped(level[1:-1]) for level in re.findall(_QUOTED, value))
                written = ",".join(f'"x{place}v{_code(columns[place], v)}"' for v in levels)
            fields.append(f"{field}={written}")
        if line[0][0] != "sample":  # which only says how to repeat the fit
            yield " ".join(fields)


def _model_file(text: str, columns: tuple[Column, ...]) -> str:
    rules = "".join(f"{line}\n" for line in ['id="Cubist"', *_renamed(text, columns)])
    require_rules(rules, columns)
    return rules


def _output(text: str, columns: tuple[Column, ...]) -> str:
    """The printed rules and usage, with our names for the words that could be taken for them."""
    ours = {
        level: f"x{place}v{code}"
        for place, column in enumerate(columns)
        for code, level in enumerate(column.levels)
        if re.fullmatch(r"x\d+(v\d+)?", level)
    } | {column.name: f"x{place}" for place, column in enumerate(columns)}
    words = "|".join(map(re.escape, sorted(ours, key=len, reverse=True)))
    return re.sub(rf"(?<=[\s{{])(?:{words})(?![^\s,}}])", lambda word: ours[word[0]], text)


def _cubist(saved: RObject, encoder: Encoder, neighbors: int = 0) -> Cubist:
    control = saved["control"]
    model = Cubist(
        committees=int(saved["committees"].item()),
        neighbors=require_count("neighbors", neighbors, 0, 9),
        unbiased=bool(control["unbiased"].item()),
        rules=int(control["rules"].item(100)),
        extrapolation=100 * control["extrapolation"].item(),
    )
    columns, own = reading_with(encoder, model).columns_, _columns(saved)
    require_same_columns([column.name for column in columns], [column.name for column in own])
    for theirs, ours in zip(own, columns, strict=True):
        order = list if theirs.kind == "ordered" else sorted
        if theirs.kind != ours.kind or order(theirs.levels) != order(ours.levels):
            raise InputError(f"Cubist was given {ours.name!r} with another type or other levels.")
    model.model_ = _model_file(saved["model"].item(), columns)
    model.maxd_ = finite(saved["maxd"], "greatest distances", 1).item()
    design, targets = _rows(saved["data"].item(), columns)
    model._data = files.data_file(design, targets)
    model.encoder_ = with_spans(encoder, design.to_frame(), targets)
    model._output = _output(saved.get("output").item(""), columns)
    return model


IMPORTERS = {"cubist": lambda saved: _cubist(saved, Encoder(_columns(saved)))}
FINAL_MODELS = {
    "cubist": lambda final: _cubist(
        final.saved, Encoder(final.columns), int(final.tuning["neighbors"])
    )
}
