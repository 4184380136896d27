"""`expand.grid`."""

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import FLAT
from pyref.migrate.r.model_calls import dictionary, invoked, settings
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import UntranslatableError


@function("expand.grid", "..., KEEP.OUT.ATTRS, stringsAsFactors")
def expand_grid(t: Translator, call: Arguments) -> Value:
    call.ignore("KEEP.OUT.ATTRS")
    given = call.dot_values()
    axes = {name or f"Var{place}": value for place, (name, value) in enumerate(given, start=1)}
    is_list = len(given) == 1 and not given[0][0] and given[0][1].kind.form not in FLAT
    if is_list or len(axes) != len(given):
        raise UntranslatableError("expand.grid() needs vectors, each under a name of its own")
    are_factors = call.constant("stringsAsFactors", True)
    columns = {name: _column(value.kind, are_factors) for name, value in axes.items()}
    values = dictionary({name: value.loose for name, value in axes.items()})
    code = invoked("r.expand_grid", [values], settings(call, "stringsAsFactors"))
    return Value(code, kinds.table(columns))


def _column(axis: Kind, are_factors: bool) -> Kind:
    if axis.form is Form.FACTOR or (axis.element is Element.TEXT and are_factors):
        return kinds.FACTOR
    is_known = axis.form in FLAT and axis.element is not Element.UNKNOWN
    return axis.shaped(Form.VECTOR) if is_known else kinds.UNKNOWN
