"""Paragraphs and tables, shown as R prints them or as HTML in a notebook."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref.core.labels import as_character

_MARK = "font-weight: bold; background: rgba(0, 114, 178, 0.18)"


class Table(NamedTuple):
    columns: Mapping[str, Sequence[str]]
    """Formatted cells, by heading."""
    caption: str = ""
    row_names: Sequence[str] = ()
    chosen: int | None = None


Block = str | Table


class Shown(ABC):
    """Prints as text, and shows as HTML in a notebook."""

    @abstractmethod
    def _blocks(self) -> list[Block]: ...

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


class MetricTables(Shown, Mapping[str, pd.DataFrame]):
    """A data frame for each metric."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], heading: str, digits: int = 7) -> None:
        self._tables, self._heading, self._digits = tables, heading, digits

    def __getitem__(self, metric: str) -> pd.DataFrame:
        return self._tables[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def _blocks(self) -> list[Block]:
        return [self._heading, *(self._table(metric) for metric in self)]

    def _table(self, metric: str) -> Table:
        return Table(cells(self[metric], self._digits), metric, list(self[metric].index))


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def formatted(values: Iterable[Any], digits: int = 7) -> list[str]:
    """R's `format`: numbers share the fewest decimals that give each its `digits`."""
    values = list(values)
    if not all(map(_is_number, values)):
        return [" ".join(as_character(value).split()) for value in values]
    numbers = np.array(values, float)
    fixed = scientific = 0
    for number in numbers[np.isfinite(numbers)]:
        mantissa, exponent = f"{abs(number):.{digits - 1}e}".split("e")
        decimals = len(mantissa[2:].rstrip("0"))
        fixed, scientific = max(fixed, decimals - int(exponent)), max(scientific, decimals)
    is_whole = all(isinstance(value, int | np.integer) for value in values)
    styles = [f".{fixed}f"] if is_whole else [f".{fixed}f", f".{scientific}e"]
    texts = (["NaN" if math.isnan(x) else format(x, style) for x in numbers] for style in styles)
    return min(texts, key=lambda column: max(map(len, column), default=0))


def cells(table: pd.DataFrame, digits: int = 7) -> dict[str, list[str]]:
    return {str(name): formatted(column, digits) for name, column in table.items()}


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block if isinstance(block, str) else _text(block) for block in blocks)


def _text(table: Table) -> str:
    columns = []
    for heading, texts in table.columns.items():
        width = max(map(len, texts))
        columns.append([heading, *(text.rjust(width) for text in texts)])
    columns.insert(0, ["", *table.row_names] if table.row_names else [""] * len(columns[0]))
    widths = [max(map(len, column)) for column in columns]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join(filter(None, [table.caption, *lines]))


def as_html(blocks: Iterable[Block]) -> str:
    parts = (
        _tag("p", block).replace("\n", "<br>") if isinstance(block, str) else _html(block)
        for block in blocks
    )
    # The classes keep Jupyter from reading dollar signs in names as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _html(table: Table) -> str:
    headings = [""] * bool(table.row_names) + list(table.columns)
    rows = []
    for place, texts in enumerate(zip(*table.columns.values(), strict=True)):
        mark = f' title="Chosen" style="{_MARK}"' if place == table.chosen else ""
        name = _tag("th", table.row_names[place]) if table.row_names else ""
        rows.append(f"<tr{mark}>{name}{''.join(_tag('td', text) for text in texts)}</tr>")
    return (
        f'<table style="text-align: right">{table.caption and _tag("caption", table.caption)}'
        f"<thead><tr>{''.join(_tag('th', text) for text in headings)}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
