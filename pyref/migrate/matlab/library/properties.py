"""The properties of a network and of its training record."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from pyref.core.network_fields import RECORD_NUMBERS, RECORD_SERIES, SETS, TRAIN_PARAMETERS
from pyref.migrate.matlab.calls import LeftOutError
from pyref.migrate.matlab.indexing import root_of
from pyref.migrate.matlab.kinds import MATRIX, ROW, SCALAR, UNKNOWN, Value, as_scalar, called, made
from pyref.migrate.matlab.library.models import require_trainlm, simulated
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.matlab import nodes as m

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator

Path = list[str | float | m.Node]

_IDLE = {"showWindow", "showCommandLine", "show", "lr", "mc", "mem_reduc"}
_OF_NETWORKS = [
    m.Text(n) for n in ("trainParam", "divideParam", "divideFcn", "trainFcn", "performFcn")
]
_FIXED = {"performFcn": "mse", "divideMode": "sample", "initFcn": "initlay"}


def _path(node: m.Node, owner: m.Node | None = None) -> Path:
    """`net.layers{1}.size` is `["layers", 1, "size"]`."""
    if node is owner:
        return []
    match node:
        case m.Field(base, m.Text(name)):
            return [*_path(base, owner), name]
        case m.Index(base, arguments, True):
            return [
                *_path(base, owner),
                *(a.value if isinstance(a, m.Number) else a for a in arguments),
            ]
    return [] if isinstance(node, m.Name) else [node]


def _refusal(path: Path, owner: str) -> UntranslatableError:
    names = ".".join(each for each in path if isinstance(each, str))
    return UntranslatableError(f"this use of {names or 'a part'} of a {owner} is not supported")


def _layer(path: Path) -> tuple[int, dict[str, bool]] | None:
    match path:
        case ["IW" | "iw", 1] | ["IW" | "iw", 1, 1]:
            return 1, {}
        case ["LW" | "lw", float(layer), float(source)] if layer == source + 1 >= 2:
            return int(layer), {}
        case ["b", float(layer)] | ["b", float(layer), 1] if layer >= 1:
            return int(layer), {"bias": True}
    return None


def special_value(t: Translator, node: m.Node) -> Value | None:
    """The value of an expression that reads a network or a record, if it is one."""
    if isinstance(node, m.Operation) and node.operator == ".*":
        targets, mask = node.operands
        match _path(mask):
            case ["trainMask" | "valMask" | "testMask" as held, 1] if (
                t.scope[root_of(mask)].type == "record"
            ):
                rows = ast.Attribute(t.name(root_of(mask)), held.replace("Mask", "_ind"))
                return called("ml.masked", MATRIX, t.value(targets), rows)
    if not isinstance(node, m.Index | m.Field):
        return None
    kind = t.variable(root := root_of(node)) if root_of(node) else UNKNOWN
    if kind.type not in ("net", "record"):
        return None
    owner, path = Value(t.name(root), kind), _path(node)
    if isinstance(node, m.Index) and not node.has_braces:
        is_run = kind.type == "net" and isinstance(node.base, m.Name) and len(node.arguments) == 1
        return simulated(owner, t.value(node.arguments[0])) if is_run else None
    if kind.type == "net" and (layer := _layer(path)):
        return called("ml.layer_weights", MATRIX, owner, layer[0], **layer[1])
    match kind.type, path:
        case "net", ["trainParam", str(name)] if name in TRAIN_PARAMETERS:
            return Value(ast.Attribute(owner.code, name), SCALAR)
        case "record", [str(name)] if name in RECORD_NUMBERS:
            return Value(ast.Attribute(owner.code, name), SCALAR)
        case "record", [str(name)] if name in (*RECORD_SERIES, "epoch", *(f"{s}Ind" for s in SETS)):
            return called("ml.field", ROW, owner, name)
    raise _refusal(path, "network" if kind.type == "net" else "training record")


def network_in(t: Translator, target: m.Node) -> m.Node | None:
    """The part of a target that is a network. One in a cell is known by its property."""
    if t.variable(root_of(target)).type == "net":
        return m.Name(root_of(target))
    while isinstance(target, m.Index | m.Field):
        is_property = isinstance(target, m.Field) and target.name in _OF_NETWORKS
        target = target.base
        if (
            is_property
            and root_of(target) in t.scope
            and t.value(target).kind.type in (None, "net")
        ):
            return target
    return None


def set_property(t: Translator, owner: m.Node, target: m.Node, node: m.Node) -> list[ast.stmt]:
    path, value, held = _path(target, owner), t.value(node, as_text=True), t.value(owner)
    net = (held if held.kind.type == "net" else called("ml.network", UNKNOWN, held)).code
    t.will_change(root_of(target))

    def setting(function: str, *given: Value | str | float, **named: bool) -> list[ast.stmt]:
        return [ast.Expr(called(f"ml.{function}", UNKNOWN, net, *given, **named).code)]

    if layer := _layer(path):
        return setting("set_layer_weights", layer[0], value, **layer[1])
    match path:
        case ["trainParam", str(name)] if name in TRAIN_PARAMETERS:
            return [ast.Assign([ast.Attribute(net, name)], as_scalar(value).code)]
        case ["trainParam", str(name)] if name in _IDLE and not t.may_draw(node):
            raise LeftOutError("it has no effect on what trainlm computes")
        case ["plotFcns" | "name"] | ["layers", _, "name"]:
            raise LeftOutError("it only affects what MATLAB shows")
        case [str(name)] if name in _FIXED and value.kind.constant == _FIXED[name]:
            raise LeftOutError("it is the default")
        case ["trainFcn"]:
            return setting("set_training", require_trainlm(value))
        case ["divideFcn"]:
            return setting("set_division", value)
        case ["divideParam", "trainRatio" | "valRatio" | "testRatio" as name]:
            return setting("set_ratio", name.removesuffix("Ratio"), value)
        case ["divideParam", "trainInd" | "valInd" | "testInd" as name]:
            return setting("set_indices", name.removesuffix("Ind"), value)
        case ["layers", float() | m.Node() as layer_number, "transferFcn"]:
            with t.ending_at(made("np.size(net.hidden_sizes) + 1", SCALAR, net=net)):
                at = m.Number(layer_number) if isinstance(layer_number, float) else layer_number
                return setting("set_transfer", t.value(at), value)
        case ["input" | "output" as side, "processFcns"] | [
            "inputs" | "outputs" as side,
            _,
            "processFcns",
        ]:
            return setting("set_processing", side.removesuffix("s"), value)
    raise _refusal(path, "network")
