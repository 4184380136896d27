"""A model as the content of a `.pyref` file, and back."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pyref import __version__
from pyref.core.design import Column
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import Encoder, Span
from pyref.store.about import About, Quantity
from pyref.store.checks import is_fitted
from pyref.store.container import Parts, damaged, packed, read_parts
from pyref.store.kinds import BY_CLASS
from pyref.store.reading import MISFITS, MOST_NESTING, Reader
from pyref.store.writing import Writer


def file_content(model: Any, provenance: Mapping[str, Any]) -> bytes:
    writer = Writer()
    structure = json.dumps(writer.node(model, "model"), separators=(",", ":")).encode()
    about = _about(model, writer.holds_rows, provenance).model_dump_json().encode()
    parts = Parts(about, structure, memoryview(writer.arrays))
    content = packed(parts)
    try:  # now, while the user still has the model
        _model_in(parts)
    except InputError as error:
        raise InputError(f"The model was not saved, as it would not open again. {error}") from error
    return content


def read_model(path: Path, variable: str | None) -> Any:
    model = _model_in(read_parts(path))
    if variable is None:
        return model
    if not isinstance(model, Mapping):
        raise InputError("It holds no models by name, so there is no variable to choose.")
    require_choice("model", variable, [name for name in model if isinstance(name, str)])
    return model[variable]


def _model_in(parts: Parts) -> Any:
    About.parse(parts.about)
    try:
        node = json.loads(parts.structure)
    except RecursionError:
        raise InputError(f"It nests more than {MOST_NESTING} deep, which is the limit.") from None
    except ValueError as error:
        raise damaged(f"its structure is not JSON ({error})") from error
    model = Reader(parts.arrays).whole(node)
    try:
        list(_encoders(model))
    except MISFITS as error:
        raise damaged(error) from error
    return model


def _encoders(model: Any) -> Iterator[Encoder]:
    """Those that take the user's table. Anything but fitted models is refused on the way."""
    kind = BY_CLASS.get(type(model))
    if type(model) in (dict, list, tuple) and model:
        for member in model.values() if isinstance(model, dict) else model:
            yield from _encoders(member)
    elif kind is None or kind.reads is None:
        raise InputError(f"Expected a fitted model, not {type(model).__name__}.")
    elif not is_fitted(model):
        raise InputError(f"The {type(model).__name__} is not fitted.")
    else:
        for part in kind.reads(model):
            yield from [part] if isinstance(part, Encoder) else _encoders(part)


def _about(model: Any, holds_rows: bool, provenance: Mapping[str, Any]) -> About:
    encoders, kind = list(_encoders(model)), BY_CLASS.get(type(model))
    columns = {column.name: column for each in encoders for column in _input_columns(each)}
    spans = _shared([span for each in encoders for span in each.spans])
    targets = _shared([span for each in encoders for span in each.target_spans])
    try:
        return About(
            kind=kind.name if kind else "collection",
            inputs=tuple(_quantity(column, spans.get(name)) for name, column in columns.items()),
            by_position=any(not (each.is_named or each.formula) for each in encoders),
            targets=tuple(_quantity(Column(name), span) for name, span in targets.items()),
            holds_training_rows=holds_rows,
            pyref_version=__version__,
            provenance=dict(provenance),
        )
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:2]))
        raise InputError(
            f"Cannot save {place}: it must be text, a finite number, or a list or mapping of them."
        ) from error


def _input_columns(encoder: Encoder) -> list[Column]:
    """As the user's table has them, so `x` for a formula's `log(x)` or `factor(x)`."""
    if encoder.formula is None:
        return list(encoder.columns)
    pairs = zip(encoder.formula.variables, encoder.columns, strict=True)
    return [Column(name, c.kind, c.levels) for variable, c in pairs for name in variable.sources]


def _shared(spans: list[Span]) -> dict[str, Span]:
    """For each name, the range within which every member was trained."""
    found: dict[str, Span] = {}
    for span in spans:
        other = found.get(span.name, span)
        found[span.name] = Span(span.name, max(span.low, other.low), min(span.high, other.high))
    return found


def _quantity(column: Column, span: Span | None) -> Quantity:
    low, high = (span.low, span.high) if span else (None, None)
    return Quantity(name=column.name, kind=column.kind, levels=column.levels, low=low, high=high)
