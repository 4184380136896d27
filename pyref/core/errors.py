"""The errors that pyref raises on purpose, and the checks that many modules share."""

import difflib
import math
from collections.abc import Collection
from importlib.util import find_spec
from numbers import Real


class PyrefError(Exception):
    """A fault whose message tells the user what to change."""


class InputError(PyrefError, ValueError):
    """Data or arguments that cannot be used."""


class MissingValuesError(InputError):
    """Gaps in data that must be complete."""


class MissingDataError(PyrefError):
    """A real data set that is absent, damaged or could not be downloaded."""


class EngineError(PyrefError):
    """An engine that is missing, failed, crashed or ran past its deadline."""


class MissingExtraError(PyrefError, ImportError):
    """An optional package that is not installed."""


class PyrefWarning(UserWarning):
    """Something that R also warns of and then works around."""


def unknown_name(
    kind: str, name: object, known: Collection[str], nearest: str | None = None
) -> InputError:
    """An error that lists the valid names, and suggests `nearest` or the nearest in spelling."""
    by_folded_case = {candidate.casefold(): candidate for candidate in known}
    alike = difflib.get_close_matches(str(name).casefold(), by_folded_case, n=1)
    nearest = nearest or (by_folded_case[alike[0]] if alike else None)
    hint = "" if nearest is None else f" Did you mean {nearest!r}?"
    choices = ", ".join(list(known)[:40]) + (", ..." if len(known) > 40 else "")
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {choices or 'none'}.")


def require_choice(kind: str, name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise unknown_name(kind, name, known)


def require_count(name: str, value: object, minimum: int = 1, maximum: float = math.inf) -> int:
    """`value` as an int. Whole floats pass, since R and tuning grids hold counts as doubles."""
    if isinstance(value, Real) and float(value).is_integer() and minimum <= float(value) <= maximum:
        return int(float(value))
    limits = f"of at least {minimum}" if maximum == math.inf else f"from {minimum} to {maximum}"
    raise InputError(f"{name} must be a whole number {limits}, not {value!r}.")


def require_positive(name: str, value: object, maximum: float = math.inf) -> float:
    if isinstance(value, Real) and math.isfinite(value) and 0 < float(value) <= maximum:
        return float(value)
    limit = "" if maximum == math.inf else f" and at most {maximum}"
    raise InputError(f"{name} must be a number above 0{limit}, not {value!r}.")


def require_not_negative(name: str, value: object, maximum: float = math.inf) -> float:
    if isinstance(value, Real) and math.isfinite(value) and 0 <= float(value) <= maximum:
        return float(value)
    limits = "of at least 0" if maximum == math.inf else f"from 0 to {maximum}"
    raise InputError(f"{name} must be a number {limits}, not {value!r}.")


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError(
            f'This needs {module}. In a clone of pyref, run `pip install ".[{extra}]"`.'
        )
