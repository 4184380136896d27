"""The registry of caret's methods. Each module here holds the records of one family."""

from pyref.caret.methods.nearest import nearest_of_kind
from pyref.caret.methods.record import Method
from pyref.core.errors import InputError, require_choice
from pyref.core.families import import_families

__all__ = ["METHODS", "Method", "find_method", "require_out_of_bag", "require_weights"]

METHODS: dict[str, Method] = {
    name: method
    for family in import_families(__name__)
    for name, method in getattr(family, "METHODS", {}).items()
}


def find_method(name: str, also: tuple[str, ...] = ()) -> Method:
    """`also` are names that the caller deals with itself, to list in a refusal."""
    if name not in METHODS and (nearest := nearest_of_kind(name, METHODS)):
        raise InputError(
            f"pyref does not have caret's method {name!r}. The nearest that it has is {nearest!r}. "
            "In Python, train also takes any scikit-learn regressor as its method."
        )
    require_choice("method", name, [*METHODS, *also])
    return METHODS[name]


def require_out_of_bag(name: str, method: Method) -> None:
    if method.oob is None:
        others = ", ".join(other for other, record in METHODS.items() if record.oob)
        raise InputError(f"{name} has no out-of-bag scores. These methods do: {others}.")


def require_weights(name: str, method: Method) -> None:
    if not method.takes_weights:
        others = ", ".join(other for other, record in METHODS.items() if record.takes_weights)
        raise InputError(f"{name} takes no case weights in pyref. These methods do: {others}.")
