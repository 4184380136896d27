"""The keys of a study file, version 1. Users keep these files, so keys are only ever added.

A key's description is shown when it is missing or its value will not do.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from pyref.parity.toml_source import TomlSource
from pyref.random.r import INTEGER_MAX

VERSION = 1


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _flattened(table: Any) -> Any:
    """TOML reads R's `n.trees = 50` as a table named n."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{rest}": inner for rest, inner in _flattened(value).items()}
        else:
            flat[name] = value
    return flat


def _key(description: str, default: Any = None, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


Names = Annotated[list[str], BeforeValidator(_listed)]
Values = Annotated[list[bool | int | float], BeforeValidator(_listed)]
Table = dict[str, Any]

_COLUMNS = 'List columns, as in ["site"].'
_FORMULA = 'Give a formula, as in formula = "Cu ~ N60 + wn".'
_STEPS = 'List steps, as in ["center", "scale"].'
_SHARE = "Give a share between 0 and 1, such as 0.8."
_COUNT = "Give a whole number above 0."


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Head(_Section):
    version: int
    title: str = ""
    seed: int = _key(
        f"Give a whole number up to {INTEGER_MAX}, as in seed = 1.", ..., ge=0, le=INTEGER_MAX
    )
    sampler: Literal["Rejection", "Rounding", "MATLAB"] | None = None
    formula: str = _key(_FORMULA, ...)
    preprocess: Names = _key(_STEPS, [])
    data: Table = _key('Add a table [data], with a line such as file = "soil.csv".', ...)
    split: Table | None = _key("Write a table [split], with a line such as train = 0.8.")
    resampling: Table | None = _key('Write a table [resampling], with such as method = "cv".')
    models: dict[str, Table] = _key(
        'Give each model a table, such as [models.forest] with method = "rf".', ..., min_length=1
    )


class DataSection(_Section):
    file: str = _key('Name a CSV or Excel file, as in file = "soil.csv".', ...)
    sheet: str | None = None
    encoding: str | None = None
    ignore: Names = _key(_COLUMNS, [])
    factors: Names = _key(_COLUMNS, [])
    ordered: Names = _key(_COLUMNS, [])
    levels: Annotated[dict[str, list[str | int]], BeforeValidator(_flattened)] = _key(
        'List a column\'s labels in order, as in levels.soil = ["clay", "silt"].', {}
    )
    drop_incomplete: bool = False


class SplitSection(_Section):
    train: float | None = _key(_SHARE, gt=0, lt=1)
    validation: float | None = _key(_SHARE, ge=0, lt=1)
    stratify: bool | str = _key("Give true, false or a column's name.", False)
    file: str | None = None
    index_base: int | None = _key("Give 1 for rows from R or MATLAB, or 0.", ge=0, le=1)


class ResamplingSection(_Section):
    method: Literal[
        "boot", "boot632", "cv", "repeatedcv", "LOOCV", "LGOCV", "timeslice", "oob", "none"
    ] = "boot"
    number: int | None = _key(_COUNT, ge=1)
    repeats: int | None = _key(_COUNT, ge=1)
    p: float | None = _key(_SHARE, gt=0, lt=1)
    initial_window: int | None = _key(_COUNT, ge=1)
    horizon: int | None = _key(_COUNT, ge=1)
    fixed_window: bool | None = None
    skip: int | None = _key("Give a whole number, 0 or more.", ge=0)
    search: Literal["grid", "random"] | None = None
    metric: Literal["RMSE", "MAE", "Rsquared"] = "RMSE"
    selection: Literal["best", "oneSE", "tolerance"] | None = None


class ModelSection(_Section):
    method: str = _key('Name one, as in method = "rf".', ...)
    formula: str | None = _key(_FORMULA)
    preprocess: Names | None = _key(_STEPS)
    dummies: bool = True
    weights: str | None = _key('Name a column, as in weights = "quality".')
    grid: Annotated[dict[str, Values] | None, BeforeValidator(_flattened)] = _key(
        "List numbers for each parameter, as in grid.mtry = [1, 2, 3]."
    )
    tune_length: int | None = _key(_COUNT, ge=1)
    restarts: int = _key(_COUNT, 1, ge=1)
    options: Annotated[Table, BeforeValidator(_flattened)] = _key(
        "Name each one, as in options.ntree = 200.", {}
    )


_TABLES: dict[str, type[_Section]] = {
    "data": DataSection,
    "split": SplitSection,
    "resampling": ResamplingSection,
    "models.NAME": ModelSection,
}
_MISPLACED = {
    name: f"It belongs under [{table}]."
    for table, section in reversed(_TABLES.items())
    for name in section.model_fields
} | dict.fromkeys(Head.model_fields, "It belongs at the top of the file, above the first [table].")


@dataclass(frozen=True)
class Sections:
    """A study file whose keys are all known, with values of the right kinds."""

    source: TomlSource
    head: Head
    data: DataSection
    split: SplitSection | None
    resampling: ResamplingSection
    models: dict[str, ModelSection]

    @classmethod
    def of(cls, source: TomlSource, model_keys: dict[str, str]) -> "Sections":
        """`model_keys` is advice for names that a model takes within its grid or options."""
        version = source.content.get("version")
        if version != VERSION:
            is_later = isinstance(version, int) and version > VERSION
            advice = "Update pyref to open it." if is_later else "Begin the file with version = 1."
            raise source.mistake(("version",), f"This pyref reads version {VERSION}. {advice}")

        def read(section: Any, content: Any, *key: str) -> Any:
            advice = (model_keys if section is ModelSection else {}) | _MISPLACED
            return source.read(section, content, *key, advice=advice)

        # A top key written below a table is in that table, and saying so beats "it is missing".
        tables = {
            name: read(section, source.content[name], name)
            for name, section in _TABLES.items()
            if name != "models.NAME" and isinstance(source.content.get(name), dict)
        }
        given = source.content.get("models")
        models = {
            name: read(ModelSection, content, "models", name)
            for name, content in (given if isinstance(given, dict) else {}).items()
            if isinstance(content, dict)
        }
        head = read(Head, source.content)
        resampling = tables.get("resampling", ResamplingSection())
        return cls(source, head, tables["data"], tables.get("split"), resampling, models)

    def formula_of(self, model: str) -> tuple[str, tuple[str, ...]]:
        """The model's formula, and the key that gives it."""
        own = self.models[model].formula
        return (
            (self.head.formula, ("formula",))
            if own is None
            else (own, ("models", model, "formula"))
        )

    def file(self, name: str) -> Path:
        """Paths are relative to the study file."""
        return self.source.path.parent / name
