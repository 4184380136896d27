"""A look at a table's types, and a matrix's diagonal, as when screening predictors."""

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.r.registry import LeftOutError, function, statement
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call


@statement("sapply lapply class")
def show_types(t: Translator, call: Call, is_result: bool) -> None:
    """Python cannot tell R's integers from its whole doubles, so `class` is only ever shown."""
    applied = [word(each) for each in operands(call)[1:]]
    if (called(call) == "class" or applied == ["class"]) and not is_result:
        raise LeftOutError("it only shows R's classes")
    t.finish(t.value(call), is_result=is_result, is_printed=t.is_printing)


def _matrix(call: Arguments) -> Value:
    if (x := call.value("x")).kind.form is not Form.MATRIX:
        raise UntranslatableError("diag() is translated only for a matrix")
    return x


@function("diag", "x")
def diagonal(t: Translator, call: Arguments) -> Value:
    return Value(expression("r.diagonal(x)", x=_matrix(call).code), kinds.UNKNOWN)


@function("diag<-", "x, value")
def set_diagonal(t: Translator, call: Arguments) -> Value:
    pieces = {"x": _matrix(call).code, "value": call.value("value").loose}
    return Value(expression("r.with_diagonal(x, value)", **pieces), kinds.MATRIX)
