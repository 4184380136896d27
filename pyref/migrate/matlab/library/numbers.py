"""Arrays, arithmetic, statistics and text."""

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pyref.migrate.matlab.calls import EMPTY, FUNCTIONS, Call, function
from pyref.migrate.matlab.indexing import extent
from pyref.migrate.matlab.kinds import (
    CELL,
    COLUMN,
    COUNT,
    MATRIX,
    NUMBERS,
    ROW,
    SCALAR,
    STRUCT,
    TEXT,
    TRUTH,
    UNKNOWN,
    Kind,
    Value,
    as_number,
    broadcast,
    called,
    made,
)
from pyref.migrate.matlab.operators import brackets, operation
from pyref.migrate.writing import Piece, literal
from pyref.syntax.matlab import nodes as m

Rule = Kind | Callable[[list[Kind]], Kind]


def _elementwise(given: list[Kind]) -> Kind:
    return Kind("number", broadcast(*(k if k.is_numeric else NUMBERS for k in given)))


def _tested(given: list[Kind]) -> Kind:
    return replace(_elementwise(given), type="logical")


def _rounded(given: list[Kind]) -> Kind:
    return replace(_elementwise(given), is_int=given[0].is_scalar)


def _reduced(given: list[Kind]) -> Kind:
    is_line = given[0].is_numeric and given[0].shape in ("row", "column", "scalar")
    return SCALAR if is_line and len(given) == 1 else NUMBERS


def _decided(given: list[Kind]) -> Kind:
    return replace(_reduced(given), type="logical")


def _extreme(given: list[Kind]) -> Kind:
    if given[0].type != "number":
        return UNKNOWN
    return _elementwise(given) if len(given) == 2 else _reduced(given)


def _rearranged(given: list[Kind]) -> Kind:
    return Kind(given[0].type, "matrix") if given[0].is_numeric else UNKNOWN


class Entry(NamedTuple):
    """A function of the runtime that takes MATLAB's arguments."""

    least: int
    most: int
    rule: Rule
    words: str = ""
    """The text options that it takes."""
    several: tuple[str, tuple[Rule, ...]] | None = None
    """The function for more than one output, and their kinds."""


_ENTRIES = {
    "sqrt log log2 log10 asin acos": Entry(1, 1, _elementwise),
    "floor ceil fix round": Entry(1, 1, _rounded),
    "mod rem": Entry(2, 2, _elementwise),
    "zeros ones eye": Entry(0, 2, MATRIX),
    "cell": Entry(1, 2, CELL),
    "linspace": Entry(2, 3, ROW),
    "numel length": Entry(1, 1, COUNT),
    "isempty isvector": Entry(1, 1, TRUTH),
    "isequal": Entry(2, 2, TRUTH),
    "reshape repmat": Entry(2, 3, _rearranged),
    "flip sortrows": Entry(1, 2, _rearranged),
    "diag unique": Entry(1, 1, _rearranged),
    "sort": Entry(1, 2, _rearranged, "ascend descend", ("sort_with_index", (_rearranged, MATRIX))),
    "find": Entry(1, 2, MATRIX, "first last", ("find_subscripts", (MATRIX, MATRIX))),
    "ismember": Entry(2, 2, Kind("logical", "matrix")),
    "setdiff polyval regress": Entry(2, 2, MATRIX),
    "inv diff minmax": Entry(1, 1, MATRIX),
    "cumsum cumprod cov corrcoef": Entry(1, 2, MATRIX),
    "polyfit": Entry(3, 3, ROW),
    "norm": Entry(1, 2, SCALAR, "fro"),
    "sum mean median": Entry(1, 2, _reduced, "all omitnan"),
    "prod rms": Entry(1, 2, _reduced, "all"),
    "var std": Entry(1, 3, _reduced, "all omitnan"),
    "any all": Entry(1, 2, _decided, "all"),
    "max": Entry(1, 3, _extreme, "all", ("max_with_index", (_extreme, _reduced))),
    "min": Entry(1, 3, _extreme, "all", ("min_with_index", (_extreme, _reduced))),
    "iqr": Entry(1, 1, _reduced),
    "quantile prctile": Entry(2, 2, NUMBERS),
    "corr": Entry(1, 2, NUMBERS),
    "dot immse": Entry(2, 2, SCALAR),
    "cell2mat": Entry(1, 1, UNKNOWN),
    "regression": Entry(2, 2, NUMBERS, "", ("regression_with_line", (NUMBERS,) * 3)),
    "tramnmx postmnmx": Entry(3, 3, MATRIX),
    "zscore": Entry(1, 3, MATRIX, "", ("zscore_with_moments", (MATRIX, NUMBERS, NUMBERS))),
}
_BY_NAME = {name: entry for names, entry in _ENTRIES.items() for name in names.split()}
_TAKE_EMPTY = {"max", "min", "var", "std", "reshape", "zscore"}
_MEASURES = {"numel", "length", "isempty", "isequal"}


@function(" ".join(_BY_NAME))
def _of_the_runtime(call: Call) -> Value:
    entry, given, kinds = _BY_NAME[call.name], list[Value | Piece](), list[Kind]()
    named: dict[str, Piece] = {}
    for position, node in enumerate(call.nodes):
        if position and call.name not in _MEASURES and (word := call.word(position)) is not None:
            if word not in entry.words.split():
                raise call.refusal(f"with the option {word!r}")
            kinds.append(UNKNOWN)
            if word not in ("ascend", "first"):
                named |= {"dim": "all"} if word == "all" else {word: True}
        elif position and node == EMPTY and call.name in _TAKE_EMPTY:
            given.append(None)
            kinds.append(UNKNOWN)
        else:
            given.append(value := call.translator.value(node))
            kinds.append(value.kind)
            if value.kind.type in ("table", "struct", "net") and call.name not in _MEASURES:
                raise call.refusal(f"for a {value.kind.type}")
    if not entry.least <= len(given) <= entry.most:
        raise call.refusal(f"with {len(call.nodes)} argument(s)")

    def kind(rule: Rule) -> Kind:
        return rule if isinstance(rule, Kind) else rule(kinds)

    if call.n_outputs > 1 and entry.several:
        if call.name == "find" and len(call.nodes) > 1:
            raise call.refusal()
        name, rules = entry.several
        return called(f"ml.{name}", UNKNOWN, *given, **named)._replace(
            parts=tuple(map(kind, rules))
        )
    result = called(f"ml.{call.name}", kind(entry.rule), *given, **named)
    return result._replace(is_fresh=result.kind != UNKNOWN)  # cells share what they hold


_NUMPY = {name: name for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign")}
_NUMPY |= {"abs": "abs", "atan": "arctan", "deg2rad": "deg2rad", "rad2deg": "rad2deg"}


@function(" ".join(_NUMPY) + " isnan isinf isfinite")
def _of_numpy(call: Call) -> Value:
    call.expect(1)
    value, rule = as_number(call.value(0)), _elementwise if call.name in _NUMPY else _tested
    return called(f"np.{_NUMPY.get(call.name, call.name)}", rule([value.kind]), value)


_FORMULAS = {
    "tansig": ("2 / (1 + np.exp(-2 * a)) - 1", _elementwise),
    "logsig": ("1 / (1 + np.exp(-a))", _elementwise),
    "purelin": ("1 * a", _elementwise),
    "double": ("1.0 * a", _elementwise),
    "logical": ("ml.logical(a)", _tested),
    "nnz": ("int(np.count_nonzero(a))", lambda given: COUNT),
    "isscalar": ("ml.numel(a) == 1", lambda given: TRUTH),
    "sumsqr": ("ml.sse(a)", lambda given: SCALAR),
    "nanmean": ("ml.mean(a, omitnan=True)", _reduced),
    "nansum": ("ml.sum(a, omitnan=True)", _reduced),
    "nanstd": ("ml.std(a, omitnan=True)", _reduced),
    "range": ("ml.spread(a)", _reduced),
    "ndims": ("len(ml.shape(a))", lambda given: COUNT),
    "normalize": ("ml.normalize(a)", lambda given: MATRIX),
    "trace": ("np.trace(ml.floats(a))", lambda given: SCALAR),
    "det": ("np.linalg.det(ml.floats(a))", lambda given: SCALAR),
}


@function(" ".join(_FORMULAS))
def _formula(call: Call) -> Value:
    call.expect(1)
    value, (template, rule) = as_number(call.translator.value(call.nodes[0])), _FORMULAS[call.name]
    return made(template, rule([value.kind]), a=value)


_CONSTANTS = {"pi": "np.pi", "eps": "2.0**-52", "Inf": "np.inf", "NaN": "np.nan"}
_CONSTANTS |= {"inf": "np.inf", "nan": "np.nan", "true": "True", "false": "False"}


@function(" ".join(_CONSTANTS))
def _constant(call: Call) -> Value:
    call.expect(0, 0 if call.name in ("pi", "eps") else 2)
    kind = SCALAR
    if call.name in ("true", "false"):
        kind = replace(TRUTH, constant=float(call.name == "true"))
    value = made(_CONSTANTS[call.name], kind)
    return (
        called("ml.full", Kind(kind.type, "matrix"), value, *call.values()) if call.nodes else value
    )


@function("size height width")
def _size(call: Call) -> Value:
    call.expect(1, 2 if call.name == "size" else 1)
    value, *dims = (call.translator.value(each) for each in call.nodes)
    if call.name != "size":
        return extent(value, int(call.name == "width"))
    if dims and dims[0].kind.constant in (1, 2):
        return extent(value, int(dims[0].kind.constant == 2))
    if dims or call.n_outputs < 2:
        return called("ml.size", COUNT if dims else ROW, value, *dims)
    return made("a.shape" if value.kind.is_array else "ml.shape(a)", a=value)._replace(
        parts=(COUNT, COUNT)
    )


_OPERATORS = {"plus": "+", "minus": "-", "times": ".*", "rdivide": "./", "power": ".^"}
_OPERATORS |= {"gadd": "+", "gsubtract": "-", "gmultiply": ".*", "gdivide": "./"}


@function(" ".join(_OPERATORS) + " bsxfun")
def _operator(call: Call) -> Value:
    name, nodes = call.name, call.nodes
    if name == "bsxfun" and nodes and isinstance(nodes[0], m.Handle):
        name, nodes = nodes[0].name, nodes[1:]
    if name not in _OPERATORS or len(nodes) != 2:
        raise call.refusal()
    return operation(_OPERATORS[name], [call.translator.value(each) for each in nodes])


@function("transpose fliplr flipud")
def _turned(call: Call) -> Value:
    call.expect(1)
    if call.name == "transpose":
        return operation("'", call.values())
    dim = m.Number(2 if call.name == "fliplr" else 1)
    return FUNCTIONS["flip"](replace(call, name="flip", nodes=(*call.nodes, dim)))


@function("horzcat vertcat")
def _concatenated(call: Call) -> Value:
    values = [call.translator.value(each) for each in call.nodes]
    return brackets([values] if call.name == "horzcat" else [[each] for each in values])


@function("rand")
def _rand(call: Call) -> Value:
    if call.word(0):
        raise call.refusal("with an older generator, whose stream is not known")
    call.expect(0, 2)
    if all(each == m.Number(1) for each in call.nodes):
        return made("stream.rand(1)[0]", SCALAR)
    kind = MATRIX
    if len(call.nodes) == 2 and m.Number(1) in call.nodes:
        kind = ROW if call.nodes[0] == m.Number(1) else COLUMN
    return called("ml.rand", kind, made("stream"), *call.values())


@function("randi")
def _randi(call: Call) -> Value:
    call.expect(1, 3)
    value = called("ml.randi", MATRIX, made("stream"), *call.values())
    return value if call.nodes[1:] else made("int(a[0, 0])", replace(COUNT, least=None), a=value)


@function("randperm")
def _randperm(call: Call) -> Value:
    if len(call.nodes) != 1:
        raise call.refusal("with a count, as MATLAB's draws for that are not known")
    return called("ml.randperm", ROW, made("stream"), call.value(0))


@function("randn normrnd randsample datasample cvpartition crossvalind")
def _unknown_stream(call: Call) -> Value:
    raise call.refusal("because MATLAB's draws for it are not known")


@function("arrayfun cellfun")
def _mapped(call: Call) -> Value:
    call.expect(2)
    return called("ml.arrayfun", UNKNOWN, *call.values())


@function("struct")
def _struct(call: Call) -> Value:
    names = [call.word(position) for position in range(0, len(call.nodes), 2)]
    values = [call.translator.value(each) for each in call.nodes[1::2]]
    if len(names) != len(values) or not all(names):
        raise call.refusal()
    if any(each.kind.type in ("cell", None) for each in values):
        raise call.refusal("with what may be a cell array, which makes an array of structs")
    pairs = ast.Dict(list(map(literal, names)), [each.code for each in values])
    kind = replace(STRUCT, fields={str(n): v.kind for n, v in zip(names, values, strict=True)})
    return made("ml.Struct(**pairs)", kind, pairs=pairs)._replace(is_fresh=False)


_TEXTS = {"sprintf": (1, 99, TEXT), "num2str": (1, 2, TEXT), "str2double": (1, 1, SCALAR)}


@function(" ".join(_TEXTS))
def _text(call: Call) -> Value:
    least, most, kind = _TEXTS[call.name]
    call.expect(least, most)
    first = call.translator.value(call.nodes[0], as_string=True)
    kind = Kind("string") if first.kind.type == "string" and call.name == "sprintf" else kind
    return called(f"ml.{call.name}", kind, first, *call.values(1))


@function("int2str")
def _int2str(call: Call) -> Value:
    call.expect(1)
    return made("ml.num2str(ml.round(a))", TEXT, a=call.value(0))


@function("strcmp")
def _strcmp(call: Call) -> Value:
    call.expect(2)
    a, b = call.values()
    if a.kind.type == b.kind.type == "text":
        return made("a == b", TRUTH, a=a, b=b)
    return called("ml.strcmp", Kind("logical"), a, b)


@function("lower upper")
def _cased(call: Call) -> Value:
    call.expect(1)
    return made(f"str.{call.name}(a)", TEXT, a=call.translator.value(call.nodes[0]))


_CLASS_TESTS = {
    "iscell": "ml.is_cell(a)",
    "ischar": "isinstance(a, str)",
    "isstruct": "isinstance(a, ml.Struct)",
}


@function(" ".join(_CLASS_TESTS))
def _class_test(call: Call) -> Value:
    call.expect(1)
    return made(_CLASS_TESTS[call.name], TRUTH, a=call.translator.value(call.nodes[0]))


@function("isfield")
def _isfield(call: Call) -> Value:
    call.expect(2)
    owner, name = call.values()
    if owner.kind.type != "struct" or name.kind.type != "text":
        raise call.refusal()
    return made("name in owner", TRUTH, name=name, owner=owner)


@function("strcat")
def _strcat(call: Call) -> Value:
    values = [call.translator.value(each) for each in call.nodes]
    if any(each.kind.type != "text" for each in values):
        raise call.refusal("for anything but text")
    return brackets([[made("a.rstrip()", TEXT, a=each) for each in values]])
