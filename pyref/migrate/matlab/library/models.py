"""Networks and support vector regression. pyref takes samples in rows, so networks get `x.T`."""

import ast

from pyref.migrate.matlab.calls import EMPTY, Call, function
from pyref.migrate.matlab.kinds import (
    COLUMN,
    COUNT,
    MATRIX,
    NET,
    ROW,
    SCALAR,
    STRUCT,
    UNKNOWN,
    Kind,
    Value,
    as_array,
    as_scalar,
    as_truth,
    called,
    made,
)
from pyref.migrate.matlab.operators import transposed
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.matlab import nodes as m

_STREAM = made("stream")
_UNKNOWN_DRAWS = (
    "The order in which MATLAB draws the weights of newff is not known. The translation starts "
    "as pyref's Octave toolbox does, which may not be as MATLAB did."
)
_SVM_OPTIONS = {
    "kernelfunction": "kernel_function",
    "kernelscale": "kernel_scale",
    "polynomialorder": "polynomial_order",
    "boxconstraint": "box_constraint",
    "epsilon": "epsilon",
    "standardize": "standardize",
    "iterationlimit": "iteration_limit",
}


def in_rows(value: Value) -> Value:
    if value.kind.type in ("cell", "table"):
        raise UntranslatableError(f"samples in a {value.kind.type} are not supported for networks")
    return transposed(as_array(value))


def simulated(net: Value, inputs: Value) -> Value:
    return transposed(called("ml.predictions", MATRIX, net, in_rows(inputs)))


def require_trainlm(name: Value) -> Value:
    if name.kind.constant != "trainlm":
        shown = name.kind.constant or "that is chosen while the script runs"
        raise UntranslatableError(f"the training function {shown} is not supported, only trainlm")
    return name


def as_list(value: Value) -> Value:
    """Sizes or names, as pyref takes them."""
    match value.code:
        case ast.Call(ast.Attribute(_, "array" | "cell_of"), [ast.List([ast.List() as row])]):
            return Value(row)
    is_single = value.kind.is_scalar or value.kind.type == "text"
    return value if is_single else called("ml.as_list", UNKNOWN, value)


@function("fitnet feedforwardnet")
def _fitnet(call: Call) -> Value:
    call.expect(0, 2)
    given = call.values()
    return called(
        f"matlab.{call.name}", NET, *map(as_list, given[:1]), *map(require_trainlm, given[1:])
    )


@function("newff")
def _newff(call: Call) -> Value:
    call.expect(2, 7)
    given = call.values()
    if len(given) > 2 and given[2].kind.type is None:
        raise call.refusal("unless its third argument is known to be sizes or names")
    if call.translator.may_draw(call.nodes):
        raise call.refusal("with arguments that may draw random numbers")
    is_old = len(given) == 2 or not given[2].kind.is_numeric
    options = given[2 if is_old else 3 :]
    if len(options) > 4 or (len(options) == 4 and options[3].kind.constant != "mse"):
        raise call.refusal("with a performance function other than mse")
    chosen = [*map(as_list, options[:1]), *map(require_trainlm, options[1:2])]
    if is_old:
        net = called("matlab.newff", NET, as_array(given[0]), as_list(given[1]), *chosen)
        data = in_rows(given[0]), called("ml.unit_limits", MATRIX, given[1])
    else:
        net = called("matlab.newff", NET, *map(in_rows, given[:2]), as_list(given[2]), *chosen)
        data = called("ml.limits", MATRIX, given[0]), called("ml.limits", MATRIX, given[1])
    call.translator.advise(_UNKNOWN_DRAWS)
    return called("ml.configure", NET, net, *data, rng=_STREAM)


@function("configure train")
def _train(call: Call) -> Value:
    call.nodes = (*call.nodes[:3], *(each for each in call.nodes[3:] if each != EMPTY))
    call.expect(3)
    net, inputs, targets = call.values()
    name = "ml.configure" if call.name == "configure" else "matlab.train"
    value = called(name, NET, net, in_rows(inputs), in_rows(targets), rng=_STREAM)
    return value._replace(parts=(NET, Kind("record")) if call.name == "train" else ())


@function("sim")
def _sim(call: Call) -> Value:
    call.expect(2)
    return simulated(*call.values())


@function("getwb setwb")
def _weights(call: Call) -> Value:
    call.expect(1 if call.name == "getwb" else 2)
    return called(f"ml.{call.name}", COLUMN if call.name == "getwb" else NET, *call.values())


@function("perform mse mae sse")
def _performance(call: Call) -> Value:
    call.expect(3 if call.name == "perform" else 1, 3)
    given = call.values()
    if len(given) == 3 and call.name != "perform" and given[0].kind.type != "net":
        raise call.refusal("with error weights")
    return called(f"ml.{call.name.replace('perform', 'mse')}", SCALAR, *given[-2:])


@function("mapminmax mapstd")
def _scaling(call: Call) -> Value:
    call.expect(1, 3)
    if (word := call.word(0)) is None:
        return called(f"ml.{call.name}", UNKNOWN, *call.values())._replace(parts=(MATRIX, STRUCT))
    if word not in ("apply", "reverse") or len(call.nodes) != 3:
        raise call.refusal(f"with {word!r} and these arguments")
    return called(f"ml.{word}_scaling", MATRIX, *call.values(1))


@function("premnmx")
def _premnmx(call: Call) -> Value:
    call.expect(1, 2)
    return called("ml.premnmx", UNKNOWN, *call.values())._replace(
        parts=(MATRIX,) * 3 * len(call.nodes)
    )


@function("dividerand divideblock")
def _divide(call: Call) -> Value:
    if len(call.nodes) not in (1, 4):
        raise call.refusal()
    return called("ml.divide", UNKNOWN, call.name, _STREAM, *call.values())._replace(
        parts=(ROW,) * 3
    )


@function("divideind")
def _divideind(call: Call) -> Value:
    call.expect(4)
    return called("ml.divideind", UNKNOWN, *call.values())._replace(parts=(MATRIX,) * 3)


def _vector(value: Value) -> Value:
    return called("ml.vector", UNKNOWN, value)


def _predictors(call: Call, position: int) -> Value:
    if (value := call.value(position)).kind.type == "table":
        raise call.refusal("for a table")
    return as_array(value)


@function("fitrsvm")
def _fitrsvm(call: Call) -> Value:
    call.expect(2, 99)
    x, y, named = _predictors(call, 0), _vector(call.value(1)), {}
    for name, value in call.options(2, _SVM_OPTIONS).items():
        if name != "kernelfunction":
            if value.kind.type == "text":
                raise call.refusal(f"with {name} {value.kind.constant!r}")
            value = as_truth(value) if name == "standardize" else as_scalar(value)
        named[_SVM_OPTIONS[name]] = value
    call.translator.advise(
        "No recorded MATLAB output confirms pyref's fitrsvm, which solves more tightly."
    )
    return called("matlab.fitrsvm", Kind("svm"), x, y, **named)


@function("predict")
def _predict(call: Call) -> Value:
    call.expect(2)
    if (model := call.value(0)).kind.type not in ("svm", None):
        raise call.refusal(f"for a {model.kind.type}")
    return called("ml.predictions", COLUMN, model, _predictors(call, 1))


def _kernel(call: Call) -> dict[str, Value]:
    """Gunn's toolbox reads its kernel's parameter from the global `p1`."""
    t = call.translator
    if call.word(2) == "linear" or len(call.nodes) < 3:
        return {}
    if call.word(2) not in (None, "poly", "rbf"):
        raise call.refusal(f"with the kernel {call.word(2)}")
    if (t.scope.name, "p1") not in t.globals:
        raise call.refusal("unless `global p1` stands before it, in the main script")
    return {"p1": as_scalar(t.value(m.Name("p1")))}


@function("svr")
def _svr(call: Call) -> Value:
    call.expect(2, 6)
    rest = [as_scalar(v) if i % 2 else v for i, v in enumerate(call.values(2))]
    fit = called(
        "matlab.svr", UNKNOWN, _predictors(call, 0), _vector(call.value(1)), *rest, **_kernel(call)
    )
    return called("ml.with_columns", UNKNOWN, fit)._replace(parts=(COUNT, COLUMN, SCALAR))


@function("svroutput")
def _svroutput(call: Call) -> Value:
    call.expect(4, 5)
    given = [_predictors(call, 0), _predictors(call, 1), call.value(2), _vector(call.value(3))]
    outputs = called(
        "matlab.svroutput", UNKNOWN, *given, *map(as_scalar, call.values(4)), **_kernel(call)
    )
    return made("a[:, None]", COLUMN, a=outputs)
