"""Assignments."""

from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import word
from pyref.migrate.translation import UntranslatableError


@function("<- =", "target, value")
def assign(t: Translator, call: Arguments) -> Value:
    if (name := word(call.node("target"))) is None:
        raise UntranslatableError("this target has no translation")
    return t.assign(name, call.held("value"))
