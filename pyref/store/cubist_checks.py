"""Checks of the texts that go to the Cubist program, which trusts their counts and names."""

import re
from collections.abc import Sequence
from typing import Any

from pyref.core.design import Column
from pyref.store.checks import require, require_whole

_DIGITS = r"[-+]?[0-9.]{1,40}(?:e[-+]?\d{1,3})?"
_NUMBER = f'"{_DIGITS}"'
_COUNT = r'"(\d{1,7})"'
_LEVEL = r'"x\1v\d{1,6}"'


def _numbers(*fields: str) -> str:
    return " ".join(f"{field}={_NUMBER}" for field in fields)


_LIMITS = (
    rf'prec="\d" {_numbers("globalmean", "extrap")} insts="[01]"(?: nn="\d" maxd={_NUMBER})? '
    + _numbers("ceiling", "floor")
)
_SPREAD = _numbers("mean", "sd", "min", "max")
_RULE = f"conds={_COUNT} {_numbers('cover', 'mean', 'loval', 'hival', 'esterr')}"
_SUM = rf'coeff={_NUMBER}(?: att="x\d{{1,6}}" coeff={_NUMBER})*'
_CONDITION = (
    r'(?=.*? att="x(\d{1,6})")(?:'
    rf'type="1" att="x\1" val=(?:{_LEVEL}|"N/A")'
    rf'|type="2" att="x\1" (?:cut={_NUMBER} result="(?:<=|>)"|val="N/A")'
    rf'|type="3" att="x\1" elts={_LEVEL}(?:,{_LEVEL})*)'
)


def require_rules(text: str, columns: Sequence[Column]) -> None:
    for position, level in re.findall(r'"x(\d{1,6})(?:v(\d{1,6}))?"', text):
        is_known = int(position) < len(columns)
        is_known = is_known and int(level or -1) < len(columns[int(position)].levels)
        require(is_known, "the rules name a column or a level that is not there")
    lines = iter(text.removesuffix("\n").split("\n"))

    def following(form: str) -> re.Match[str]:
        line = next(lines, "")
        if found := re.fullmatch(form, line, re.ASCII):
            return found
        raise ValueError(f"the line {line[:40]!r} is out of place among the rules")

    following(r'id="[\w .-]{0,80}"')
    following(_LIMITS)
    following(f'att="outcome" {_SPREAD}')
    for position, column in enumerate(columns):
        found = following(rf'att="x(\d+)" {f"mode={_LEVEL}" if column.levels else _SPREAD}')
        require(int(found[1]) == position, "the rules' columns are out of order")
    committees = int(following(f"(?:redn={_NUMBER} )?entries={_COUNT}")[1])
    require_whole("the number of committees", committees, 1, 100)
    for _ in range(committees):
        for _ in range(int(following(r'rules="([1-9]\d{0,6})"')[1])):
            for _ in range(int(following(_RULE)[1])):
                following(_CONDITION)
            following(_SUM)
    require(next(lines, None) is None, "the rules do not add up")


def cubist(model: Any) -> None:
    columns = model.columns_
    require_rules(model.model_, columns)
    require(isinstance(model.maxd_, float), "the neighbours' reach is not a number")
    cells = (rf"x{i}v\d{{1,6}}" if column.levels else _DIGITS for i, column in enumerate(columns))
    row = re.compile(_DIGITS + "".join(rf",(?:\?|{cell})" for cell in cells), re.ASCII)
    require(all(map(row.fullmatch, model._data.split("\n"))), "a training row does not fit")
