"""Seeds and draws."""

import ast

from pyref.migrate import writing
from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import data, helper, invoked, one, plainly, shifted, whole
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression

_SAMPLERS = {"Rounding": "Rounding", "Rejection": "Rejection", "default": "Rejection"}
_DEFAULTS = {"kind": "Mersenne-Twister", "normal.kind": "Inversion"}


def _use_sampler(t: Translator, name: str) -> None:
    fitting = [sampler for each, sampler in _SAMPLERS.items() if each.startswith(name)]
    if len(fitting) != 1:
        raise UntranslatableError(f"R has no sampler `{name}`")
    t.emit(writing.statements("rng.sample_kind = kind", rng=t.rng, kind=fitting[0]))


@function("RNGkind", "kind, normal.kind, sample.kind", draws=True)
def generator(t: Translator, call: Arguments) -> Value:
    for parameter, default in _DEFAULTS.items():
        if call.constant(parameter, None) not in (None, "default", default):
            raise UntranslatableError("pyref has only R's default generator")
        if parameter in call and call.name == "RNGkind" and parameter == "kind":
            raise UntranslatableError("choosing the generator seeds it anew")
    if sampler := call.constant("sample.kind", None):
        _use_sampler(t, sampler)
    return kinds.NOTHING


@function("set.seed", "seed, kind, normal.kind, sample.kind", draws=True)
def set_seed(t: Translator, call: Arguments) -> Value:
    generator(t, call)
    code = expression("rng.set_seed(seed)", rng=t.rng, seed=whole(call.value("seed")))
    return Value(code, kinds.NULL, is_visible=False)


def _count(x: Value) -> ast.expr | None:
    """n, if `x` is known to be 1 to n."""
    match x.code:
        case ast.Call(ast.Attribute(ast.Name("r"), "one_to"), [end]):
            return end
        case ast.Call(ast.Attribute(ast.Name("np"), "arange"), [ast.Constant(1), end]):
            return shifted(end, -1)
    is_number = x.kind.form is Form.SCALAR and x.kind.is_whole
    return x.code if is_number else None


@function("sample sample.int", "x, size, replace, prob, ..., n", draws=True)
def sample(t: Translator, call: Arguments) -> Value:
    x = data(call.value("n" if "n" in call else "x"))
    size = [one(value)] if (value := call.get("size")) else []
    named = {"replace": one(value)} if (value := call.get("replace")) else {}
    named |= {"prob": plainly(value)} if (value := call.get("prob")) else {}
    if (count := _count(x)) is not None:
        code = invoked(ast.Attribute(t.rng, "sample_positions"), [count, *size], named.items())
        return Value(code, kinds.POSITIONS)
    kind = Kind(x.kind.form, x.kind.element)
    if x.kind.form is Form.SCALAR:
        kind = kind.but(form=Form.VECTOR)
    elif x.kind.form is Form.VECTOR:
        kind = x.kind.shaped(Form.VECTOR)
    elif x.kind.form not in (Form.NAMED, Form.FACTOR):
        kind = kinds.UNKNOWN
    return Value(helper("sample", t.rng, x.code, *size, **named), kind)


def _draws(t: Translator, call: Arguments, *parameters: str) -> Value:
    n = call.value("n")
    named = [(name, one(call.value(name))) for name in parameters if name in call]
    code = invoked(ast.Attribute(t.rng, call.name), [whole(n)], named)
    kind = Kind(Form.VECTOR, Element.NUMBER, is_complete=True)
    if n.kind.constant == 1:
        return Value(expression("x[0]", x=code), kind.but(form=Form.SCALAR))
    return Value(code, kind)


@function("runif", "n, min, max", draws=True)
def runif(t: Translator, call: Arguments) -> Value:
    return _draws(t, call, "min", "max")


@function("rnorm", "n, mean, sd", draws=True)
def rnorm(t: Translator, call: Arguments) -> Value:
    return _draws(t, call, "mean", "sd")
