"""R's matching of a call's arguments to a function's parameters."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.r.nodes import Argument, Call, Node

if TYPE_CHECKING:
    from pyref.migrate.r.translator import Translator

_REQUIRED: Any = object()


def matched(
    function: str, parameters: Sequence[str], arguments: Sequence[Argument]
) -> tuple[dict[str, Node], list[Argument]]:
    """By exact name, then by the start of a name, then by position. The rest go to the dots."""
    leading = parameters[: parameters.index("...")] if "..." in parameters else parameters
    places: dict[str, int] = {}

    def place(parameter: str, index: int) -> None:
        if places.setdefault(parameter, index) != index:
            raise UntranslatableError(f"{function}() is given `{parameter}` twice, which R refuses")

    for index, (name, _) in enumerate(arguments):
        if name and name in parameters:
            place(name, index)
    inexact = [parameter for parameter in leading if parameter not in places]
    for index, (name, _) in enumerate(arguments):
        if name and name not in parameters:
            fitting = [parameter for parameter in inexact if parameter.startswith(name)]
            if len(fitting) > 1:
                raise UntranslatableError(f"`{name}` fits several arguments of {function}()")
            if fitting:
                place(fitting[0], index)
    unnamed = [index for index, each in enumerate(arguments) if not each.name]
    places |= zip([each for each in leading if each not in places], unnamed, strict=False)
    taken = set(places.values())
    dots = [each for index, each in enumerate(arguments) if index not in taken]
    if dots and "..." not in parameters:
        which = f"the argument `{dots[0].name}`" if dots[0].name else "so many arguments"
        raise UntranslatableError(f"{function}() with {which} has no translation")
    return {name: node for name, at in places.items() if (node := arguments[at].value)}, dots


class Arguments:
    """One call's arguments. The call is unsupported if one is neither read nor ignored."""

    def __init__(self, t: "Translator", name: str, parameters: Sequence[str], source: Call) -> None:
        self.name = name
        self.source = source
        self._t = t
        self._nodes, self._dots = matched(name, parameters, source.arguments)
        self._unread = set(self._nodes) | ({"..."} if self._dots else set())
        self._values: dict[str, Value] = {}

    def __contains__(self, parameter: str) -> bool:
        return parameter in self._nodes

    def node(self, parameter: str) -> Node:
        """The argument as it is written."""
        if parameter not in self._nodes:
            raise UntranslatableError(f"{self.name}() without `{parameter}` has no translation")
        self._unread.discard(parameter)
        return self._nodes[parameter]

    def held(self, parameter: str) -> Value:
        """As `value`, but positions stay zero-based."""
        if parameter not in self._values:
            self._values[parameter] = self._t.held(self.node(parameter))
        return self._values[parameter]

    def value(self, parameter: str) -> Value:
        return self.held(parameter).one_based()

    def get(self, parameter: str) -> Value | None:
        """None if it is absent or NULL."""
        value = self.value(parameter) if parameter in self else None
        return None if value is None or value.kind.form is Form.NULL else value

    def constant(self, parameter: str, default: Any = _REQUIRED) -> Any:
        """A value that must be known without running the script. NULL is None."""
        if parameter not in self and default is not _REQUIRED:
            return default
        kind = self.held(parameter).kind
        if kind.constant is None and kind.form is not Form.NULL:
            raise UntranslatableError(f"`{parameter}` of {self.name}() must be a fixed value")
        return kind.constant

    @property
    def dots(self) -> list[Argument]:
        """What went to `...`. Whoever asks must deal with all of it."""
        self._unread.discard("...")
        return self._dots

    def dot_values(self) -> list[tuple[str | None, Value]]:
        return [(name, self._t.value(node)) for name, node in self.dots if node]

    def ignore(self, *parameters: str) -> None:
        """For arguments that cannot change a number. "..." is the dots."""
        for parameter in self._unread.intersection(parameters):
            nodes = [self._nodes.get(parameter)]
            if parameter == "...":
                nodes = [each.value for each in self._dots]
            if any(node and self._t.has_effects(node) for node in nodes):
                raise UntranslatableError(f"`{parameter}` of {self.name}() may draw or assign")
            self._unread.discard(parameter)

    def require_all_read(self) -> None:
        for parameter in sorted(self._unread):
            name = parameter if parameter != "..." else self._dots[0].name
            which = f"the argument `{name}`" if name else "so many arguments"
            raise UntranslatableError(f"{self.name}() with {which} has no translation")
