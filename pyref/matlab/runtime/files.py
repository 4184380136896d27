"""MATLAB's readers and writers."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat, savemat, whosmat

from pyref.core.errors import InputError, require_choice
from pyref.core.paths import write_atomically
from pyref.matlab.runtime.text import sprintf
from pyref.matlab.runtime.values import Array, Struct, array, floats, is_cell, tidy, whole
from pyref.tables import spreadsheets
from pyref.tables.files import read_bytes, read_text
from pyref.tables.writing import csv_text


def xlsread(path: Path, sheet: Any = 1, area: str = "") -> Array:
    return spreadsheets.xlsread(str, str(path), sheet, area)["numbers"]


def xlsread_with_text(path: Path, sheet: Any = 1, area: str = "") -> tuple[Array, Array, Array]:
    """`[numbers, texts, raw] = xlsread(...)`."""
    read = spreadsheets.xlsread(str, str(path), sheet, area)
    texts = np.vectorize(lambda codes: codes.tobytes().decode(), [object])(read["texts"])
    raw = np.where(texts == "", read["whole"].astype(object), texts)
    return read["numbers"], texts[: read["text_rows"].size, : read["text_columns"].size], raw


def readmatrix(path: Path, *options: Any) -> Array:
    return spreadsheets.readmatrix(str, str(path), *options)["numbers"]


def _filled(path: Path, *where: Any) -> Array:
    if not (cells := spreadsheets.filled_cells(path, *where)).size:
        raise InputError(f"{path.name} holds no data.")
    if (cells[:, -1] == "").all():  # whether MATLAB counts it decides what `end` means
        raise InputError(f"Every line of {path.name} ends in a separator. Remove them.")
    return cells


def readtable(path: Path, sheet: Any = 1, *, preserve_names: bool = False) -> pd.DataFrame:
    """The first row names the columns, unless it holds a number."""
    cells = _filled(path, sheet)
    has_header = all(isinstance(cell, str) for cell in cells[0])
    if has_header and cells.shape[1] > 1 and (cells[0] != "").sum() == 1:
        raise InputError(f"{path.name} has a title above its header. Remove the title.")
    table = {}
    for number, values in enumerate(cells.T, 1):
        name = (values[0] if has_header else "") or f"Var{number}"
        name = name if preserve_names else _valid_name(name)
        if name in table:
            raise InputError(f"{path.name} has two columns called {name}.")
        table[name] = _table_column(values[int(has_header) :], f"{path.name}, column {name}")
    return pd.DataFrame(table)


def _valid_name(name: str) -> str:
    joined = re.sub(r"\s+(\S)", lambda found: found[1].upper(), name.strip())
    plain = re.sub(r"\W", "_", joined, flags=re.ASCII)
    return plain if plain[0].isalpha() else f"x{plain}"


def _table_column(values: Array, place: str) -> Array:
    texts = [value for value in values if isinstance(value, str) and value not in ("", "NA")]
    if not texts:
        return np.array([np.nan if isinstance(value, str) else value for value in values])
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"{place} mixes numbers with text, such as {texts[0]!r}.")
    return values


def csvread(path: Path, row: Any = 0, column: Any = 0, delimiter: str | None = ",") -> Array:
    """Also `dlmread`. The offsets count from 0, and an empty field is 0."""
    cells = _filled(path, 1, delimiter, whole(row))[:, whole(column) :]
    if text := next((cell for cell in cells.flat if isinstance(cell, str) and cell), None):
        raise InputError(f"{path.name} holds text among its numbers, such as {text!r}.")
    return np.where(cells == "", 0.0, cells).astype(float)


def load_text(path: Path) -> Array:
    """`load` of a text file: rows of numbers, and comments after %."""
    text = read_text(path, None)
    if re.search(r"(?m)^[^%\n]*\d,\d+[ \t;]+[-+]?\d", text):
        raise InputError(f"{path.name} seems to have decimal commas. Save it with points.")
    try:
        return np.loadtxt(re.sub("[,;]", " ", text).splitlines(), comments="%", ndmin=2)
    except ValueError as error:
        raise InputError(f"{path.name} is not a table of numbers: {error}") from error


def _read_mat(reader: Any, path: Path, **options: Any) -> Any:
    content = io.BytesIO(read_bytes(path))
    try:
        return reader(content, **options)
    except Exception as error:  # SciPy's errors for a damaged file are of many kinds
        raise InputError(f"{path.name} is not a whole MAT-file of -v7 or before.") from error


def variables_in(path: Path) -> dict[str, tuple[tuple[int, ...], str]]:
    """The size and class of each variable in a MAT-file."""
    return {name: (size, kind) for name, size, kind in _read_mat(whosmat, path)}


def load(path: Path, *names: str) -> Struct:
    """The variables named, or all, as the fields of a struct."""
    # Without mat_dtype, whole numbers come as the small integers in which they were stored.
    found = _read_mat(loadmat, path, mat_dtype=True, variable_names=names or None)
    stored = _read_mat(loadmat, path, variable_names=names or None)
    for name in names:
        require_choice(f"variable in {path.name}", name, found)
    names = names or tuple(name for name in found if not name.startswith("__"))
    return Struct(**{name: _from_mat(found[name], stored[name], name) for name in names})


def load_variable(path: Path, name: str) -> Any:
    return getattr(load(path, name), name)


def _from_mat(value: Any, stored: Any, name: str) -> Any:
    if type(value) is np.ndarray and not np.iscomplexobj(stored):
        if value.dtype.kind == "U" and value.size <= 1:
            return "".join(value.tolist())
        if value.ndim == 2 and value.dtype in (float, bool):
            return tidy(value)
        if value.ndim == 2 and value.dtype == object:
            return np.frompyfunc(_from_mat, 3, 1)(value, stored, name)
        if (keys := value.dtype.names) and value.size == 1:
            return Struct(**{k: _from_mat(value[k].item(), stored[k].item(), name) for k in keys})
    raise InputError(
        f"{name} holds more than real doubles, logicals, text, cells and single structs, "
        "in two dimensions."
    )


def save(path: str, variables: dict[str, Any]) -> None:
    content = io.BytesIO()
    savemat(
        content,
        {name: _to_mat(v) for name, v in variables.items() if v is not None},
        long_field_names=True,
    )
    write_atomically(Path(path), content.getvalue())


def _to_mat(value: Any) -> Any:
    if isinstance(value, Struct):
        return {name: _to_mat(each) for name, each in vars(value).items()}
    if is_cell(value):
        return np.frompyfunc(_to_mat, 1, 1)(value)
    return value if isinstance(value, str) else array(value)


def writematrix(path: str, value: Any, digits: int = 15) -> None:
    """Comma-separated. `csvwrite` keeps 5 digits."""
    rows = (sprintf(f"%.{digits}g,", row[None])[:-1] + "\n" for row in floats(value))
    write_atomically(Path(path), "".join(rows))


def writetable(path: str, table: pd.DataFrame) -> None:
    write_atomically(Path(path), csv_text(table))
