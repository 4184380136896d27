"""R's .rds and .RData files, with their values as a translated script holds them."""

import gzip
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyref import r
from pyref.core.errors import InputError
from pyref.core.paths import write_atomically
from pyref.r.ledger import input_path, output_path
from pyref.r.serializing import rdata_bytes, rds_bytes
from pyref.store import r_files

__all__ = ["load", "read_rds", "save", "save_rds"]


def load(file: str | Path) -> dict[str, Any]:
    """The objects of an .RData file, by name."""
    path = input_path(file)
    raw = r_files.read_raw(path)
    return {name: _held(value, raw[name]) for name, value in r_files.read_objects(path).items()}


def read_rds(file: str | Path) -> Any:
    objects = load(file)
    if "" not in objects:
        raise InputError(f"{file} was written by save(), not saveRDS(). Open it with load.")
    if isinstance(value := objects[""], r_files.Placeholder):
        raise InputError(f"{file} holds a {value.kind}. {value.reason}")
    return value


def save_rds(value: Any, file: str | Path) -> None:
    write_atomically(output_path(file), gzip.compress(rds_bytes(value), mtime=0))


def save(values: Mapping[str, Any], file: str | Path) -> None:
    write_atomically(output_path(file), gzip.compress(rdata_bytes(values), mtime=0))


def _held(value: Any, saved: r_files.RObject) -> Any:
    if isinstance(value, list | dict) and saved.kind in ("list", "AsIs"):
        values = value.values() if isinstance(value, dict) else value
        parts = [_held(part, item) for part, item in zip(values, saved, strict=True)]
        return dict(zip(value, parts, strict=True)) if isinstance(value, dict) else parts
    if isinstance(value, np.ndarray | pd.DataFrame) and len(saved.shape) == 2:
        return r.as_matrix(value)
    if isinstance(value, np.ndarray) and value.shape == (1,) and value[0] is not None:
        return value.item()
    return value
