"""The table of what can be translated. Each module of `library` adds to it when it is imported.

    @function("nchar", "x, type, allowNA")
    def nchar(t: Translator, call: Arguments) -> Value:
        return Value(expression("r.nchar(x)", x=call.value("x").code), NUMBERS)

A signature lists R's parameters in R's order. An argument that is given but never read makes the
call unsupported. Code may use `np`, `pd`, `plt`, `r`, `caret` and `models` without importing them.
"""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.translation import Advice
from pyref.syntax.r.nodes import Call, Program

if TYPE_CHECKING:
    from pyref.migrate.r.translator import Translator

Handler = Callable[["Translator", Arguments], Value]
FieldHandler = Callable[["Translator", Value, str], Value]
StatementHandler = Callable[["Translator", Call, bool], None]
NameHandler = Callable[["Translator", str], Value | None]
Adviser = Callable[["Translator", Program], Iterable[Advice]]
_Entry = TypeVar("_Entry")


class LeftOutError(Exception):
    """The statement changes no number, and is left out for this reason.

    It becomes unsupported if it may draw. So does any later use of a variable that it sets.
    """


class Entry(NamedTuple):
    handler: Handler
    parameters: tuple[str, ...]


FUNCTIONS: dict[str, Entry] = {}
METHODS: dict[str, dict[str, Entry]] = {}
FIELDS: dict[str, FieldHandler] = {}
STATEMENTS: dict[str, StatementHandler] = {}
DRAWING: set[str] = set()
UNBOUND: list[NameHandler] = []
ADVISERS: list[Adviser] = []
CLASHES: list[str] = []
"""What is declared twice. A test holds it empty."""


def _add(entries: dict[str, _Entry], names: str, entry: _Entry) -> None:
    CLASHES.extend(name for name in names.split() if name in entries)
    entries.update(dict.fromkeys(names.split(), entry))


def _entry(handler: Handler, signature: str) -> Entry:
    return Entry(handler, tuple(signature.replace(",", " ").split()))


def function(
    names: str, signature: str = "...", *, draws: bool = False
) -> Callable[[Handler], Handler]:
    """Declares functions or operators, with spaces between their names.

    `names(x) <- v` calls "names<-" with x and `value`, which gives the new x. A name may have its
    package, as "dplyr::filter", which then comes first for a call that is written so.
    """

    def declare(handler: Handler) -> Handler:
        _add(FUNCTIONS, names, _entry(handler, signature))
        DRAWING.update(names.split() if draws else ())
        return handler

    return declare


def method(generics: str, classes: str, signature: str = "...") -> Callable[[Handler], Handler]:
    """Declares `predict`, `print`, `+` or any other function for a first argument of these classes.

    A class is a `Kind.name`, or else a `Form`. With no method, the plain `function` is used.
    Printing at the top level calls `print`.
    """

    def declare(handler: Handler) -> Handler:
        for generic in generics.split():
            _add(METHODS.setdefault(generic, {}), classes, _entry(handler, signature))
        return handler

    return declare


def fields(classes: str) -> Callable[[FieldHandler], FieldHandler]:
    """Declares `x$name`, `x[["name"]]` and `x["name"]` for these classes, as `(t, x, name)`."""

    def declare(handler: FieldHandler) -> FieldHandler:
        _add(FIELDS, classes, handler)
        return handler

    return declare


def statement(names: str) -> Callable[[StatementHandler], StatementHandler]:
    """Declares a call that stands as a statement, as `(t, call, is_result)`, which emits its code.

    `is_result` says that its value is what the function around it returns.
    """

    def declare(handler: StatementHandler) -> StatementHandler:
        _add(STATEMENTS, names, handler)
        return handler

    return declare


def unbound(handler: NameHandler) -> NameHandler:
    """Declares a source of variables that the script never sets, such as `pi` or `mtcars`."""
    UNBOUND.append(handler)
    return handler


def adviser(handler: Adviser) -> Adviser:
    """Declares advice on the whole program. It is asked once the program is translated."""
    ADVISERS.append(handler)
    return handler


@cache
def load_library() -> None:
    library = import_module("pyref.migrate.r.library")
    for module in pkgutil.iter_modules(library.__path__):
        if not module.ispkg or module.name != "tests":
            import_module(f"{library.__name__}.{module.name}")
