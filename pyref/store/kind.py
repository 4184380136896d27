"""The record that ties a class to its stable name and fields in a model file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from sklearn.base import BaseEstimator

from pyref.core.errors import InputError

Fields = dict[str, Any]

# scikit-learn's own settings, which have no part in predicting.
_SETTINGS = ("_metadata_request", "_sklearn_output_config")


@dataclass(frozen=True)
class LeftOut:
    """Stands for a function or a splitter of the user's, so that a new fit cannot miss it."""

    name: str

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError(f"{self.name} was not saved with the model. Give it again to fit anew.")

    split = __call__


@dataclass(frozen=True)
class Kind:
    """Files hold `name` and the fields' stored names, so neither may ever change."""

    name: str
    cls: type
    fields: str
    """The attributes. Each is stored without its outer underscores or, if written
    `stored=attribute`, under that name. One that ends in `?` may be absent."""
    check: Callable[[Any], None] | None = None
    """Refuses an object that a kernel could not safely take."""
    reads: Callable[[Any], Iterable[Any]] | None = None
    """For a kind that predicts: the encoders, or other models, that take the user's table."""
    holds_rows: bool = False
    spare: tuple[str, ...] = ()
    """Fields and parameters with no part in predicting, which are left out if they are code."""
    take: Callable[[Any], Fields] | None = None
    make: Callable[..., Any] | None = None
    """In place of reading and setting attributes."""
    upgrade: Callable[[Fields], Fields] | None = None
    """The migration: from the fields in any file, old or new, to those that are stored now."""

    @cached_property
    def attributes(self) -> dict[str, str]:
        """By stored name."""
        pairs = (entry.rstrip("?").rpartition("=") for entry in self.fields.split())
        return {stored or attribute.strip("_"): attribute for stored, _, attribute in pairs}

    @cached_property
    def required(self) -> set[str]:
        entries = zip(self.attributes, self.fields.split(), strict=True)
        return {stored for stored, entry in entries if not entry.endswith("?")}

    @property
    def is_estimator(self) -> bool:
        return issubclass(self.cls, BaseEstimator)

    def parts_of(self, value: Any) -> tuple[Fields, Fields]:
        """An estimator's parameters, whose names are public, and the fields."""
        parameters = value.get_params(deep=False) if self.is_estimator else {}
        if self.take:
            state = self.take(value)
        else:
            state = value._asdict() if hasattr(value, "_asdict") else vars(value)
        if unknown := state.keys() - {*parameters, *self.attributes.values(), *_SETTINGS}:
            raise InputError(
                f"{self.cls.__name__} has the attribute {min(unknown)!r}, which a model file does "
                "not hold. Give notes of your own as provenance. A new attribute of pyref's "
                "needs a field and a migration in pyref/store/kinds.py."
            )
        held = {stored: state[name] for stored, name in self.attributes.items() if name in state}
        return parameters, held

    def build(self, parameters: Fields, fields: Fields) -> Any:
        if self.is_estimator and not fields:  # not fitted, as a stack's patterns are not
            return self.cls(**parameters)
        fields = self.upgrade(fields) if self.upgrade else fields
        if missing := self.required - fields.keys():
            raise ValueError(f"it lacks the field {min(missing)!r}")
        if unknown := fields.keys() - self.attributes.keys():
            raise ValueError(f"it has the field {min(unknown)!r}, which this pyref does not know")
        state = {self.attributes[stored]: value for stored, value in fields.items()}
        if self.make:
            built = self.make(**parameters, **state)
        elif issubclass(self.cls, tuple):
            built = self.cls(**state)
        else:
            built = self.cls(**parameters) if self.is_estimator else object.__new__(self.cls)
            vars(built).update(state)
        if self.check:
            self.check(built)
        return built
