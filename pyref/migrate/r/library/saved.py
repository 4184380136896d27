"""R's own files: `load`, `readRDS` and their opposites, and the data sets of packages."""

import ast
import re
from pathlib import Path, PureWindowsPath

from pyref import r
from pyref.migrate import writing
from pyref.migrate.r import files, kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import NOTHING, Form, Kind, Value
from pyref.migrate.r.registry import LeftOutError, function, unbound
from pyref.migrate.r.scopes import Binding
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.store import r_files
from pyref.syntax.r.nodes import Constant, Name, Node

ATTACHED_SETS = {
    "datasets": "mtcars iris airquality cars faithful trees women swiss longley stackloss attitude "
    "USArrests ToothGrowth ChickWeight PlantGrowth quakes rock pressure LifeCycleSavings CO2 "
    "Orange warpbreaks chickwts InsectSprays",
    "MASS": "Boston Cars93 birthwt cats cpus hills mcycle UScrime",
    "ISLR": "Auto Carseats College Credit Default Hitters Wage",
    "ISLR2": "Auto Bikeshare Boston Carseats College Credit Default Hitters Wage",
    "ggplot2": "diamonds mpg economics midwest msleep txhousing",
}
"""The tables that need no `data()` once their package is attached."""
_ATTACHES = {"tidyverse": "ggplot2", "caret": "ggplot2"}
_SEVERAL = {
    "BloodBrain": "bbbDescr logBBB",
    "tecator": "absorp endpoints",
    "cox2": "cox2Class cox2Descr cox2IC50",
    "concrete": "concrete mixtures",
    "FuelEconomy": "cars2010 cars2011 cars2012",
    "permeability": "fingerprints permeability",
    "solubility": "solTestX solTestXtrans solTestY solTrainX solTrainXtrans solTrainY",
}
_TABLE_CLASSES = {"tbl_df": "tibble", "data.table": "data.table"}


def _contents(t: Translator, place: ast.expr, path: Path) -> dict[str, Kind | str]:
    """The kind of each object in a file, or why Python cannot hold it."""

    def read() -> dict[str, Kind | str]:
        raw = r_files.read_raw(path)
        return {name: _kind(value, raw[name]) for name, value in r.load(path).items()}

    return files.looked_into(t, place, read)


def _kind(value: object, saved: r_files.RObject) -> Kind | str:
    if isinstance(value, r_files.Placeholder):
        return f"the file holds a {value.kind}. {value.reason}"
    if "grouped_df" in saved.classes or "ts" in saved.classes:
        return f"the file holds a {saved.kind}, which has no translation"
    if type(value).__module__.startswith(("pyref.caret", "pyref.models")):
        if saved.kind in ("train", "preProcess"):
            return kinds.model(saved.kind)
        return (
            f"of saved models, only caret's are translated. Open this {saved.kind} with pyref.load"
        )
    name = next((ours for theirs, ours in _TABLE_CLASSES.items() if theirs in saved.classes), "")
    return files.kind_of_data(value, name)


def _unpack(t: Translator, place: ast.expr, contents: dict[str, Kind | str]) -> None:
    if ".Random.seed" in contents:
        raise UntranslatableError("the file holds .Random.seed, so loading it sets the stream")
    objects = Value(invoke("r.load", place))
    objects = t.named(objects, "loaded") if len(contents) > 1 else objects
    for name, kind in contents.items():
        if isinstance(kind, str):
            t.top.bindings[name] = Binding(kinds.UNKNOWN, kind)
        else:
            t.assign(name, Value(expression("x[name]", x=objects.code, name=name), kind))


def _require_top(t: Translator, call: Arguments) -> None:
    if t.scope is not t.top:
        raise UntranslatableError(f"{call.name}() inside a function has no translation")


def _saved_model(name: str) -> str:
    return f"{PureWindowsPath(name).with_suffix('')}.pyref".replace("\\", "/")


def _own_model(t: Translator, name: str, kind: Kind) -> Value:
    path = invoke("r.find_file", files.data_folder(t), _saved_model(name))
    return Value(invoke(t.imported("pyref", "load"), path), kind)


@function("readRDS read_rds", "file")
def read_rds(t: Translator, call: Arguments) -> Value:
    name = files.fixed_path(t, call.node("file"))
    own = files.outputs(t).get(name) if name else None
    if name and isinstance(own, Kind) and own.form is Form.MODEL:
        return _own_model(t, name, own)
    place, path = files.source(t, call.node("file"))
    kind = _contents(t, place, path).get("", "it is no .rds file") if path else own
    if not isinstance(kind, Kind):
        raise UntranslatableError(kind or "the file must be at hand, to learn what it holds")
    return Value(invoke("r.read_rds", place), kind)


@function("load", "file envir verbose")
def load(t: Translator, call: Arguments) -> Value:
    call.ignore("verbose")
    _require_top(t, call)
    name = files.fixed_path(t, call.node("file"))
    own = files.outputs(t).get(name) if name else None
    if name and isinstance(own, dict) and any(kind.form is Form.MODEL for kind in own.values()):
        for variable, kind in own.items():
            t.assign(variable, _own_model(t, name, kind))
        return NOTHING
    place, path = files.source(t, call.node("file"))
    contents = _contents(t, place, path) if path else own
    if not isinstance(contents, dict):
        raise UntranslatableError("the file must be at hand, to learn what it holds")
    _unpack(t, place, contents)
    return NOTHING


def _save(t: Translator, file: Node, values: dict[str, Value]) -> Value:
    """The one value of an .rds file is under the empty name."""
    held = {name: value.kind for name, value in values.items()}
    place = files.target(t, file, held.get("", held))
    codes = {name: value.code for name, value in values.items()}
    parts = [
        part for kind in held.values() for part in (kind, kind.item, *(kind.columns or {}).values())
    ]
    if not any(part and part.form is Form.MODEL for part in parts):
        code = (
            invoke("r.save_rds", codes[""], place)
            if "" in codes
            else invoke("r.save", codes, place)
        )
    elif (
        len(values) == 1
        and parts[0]
        and parts[0].form is Form.MODEL
        and isinstance(place, ast.Constant)
    ):
        path = invoke("r.output_path", _saved_model(str(place.value)))
        code = invoke(t.imported("pyref", "save"), *codes.values(), path)
    else:
        raise UntranslatableError("a model is saved only alone, and under a fixed name")
    return Value(code, kinds.NULL, is_visible=False)


@function("saveRDS", "object file ascii version compress")
@function("write_rds", "object file compress")
def save_rds(t: Translator, call: Arguments) -> Value:
    call.ignore("ascii", "version", "compress")
    return _save(t, call.node("file"), {"": call.value("object")})


@function("save", "... file ascii version compress")
def save(t: Translator, call: Arguments) -> Value:
    call.ignore("ascii", "version", "compress")
    names = [None if name else word(node) for name, node in call.dots]
    if not all(names):
        raise UntranslatableError("save() is translated only for variables that it names")
    return _save(t, call.node("file"), {n: t.value(Name(0, 0, n)) for n in filter(None, names)})


@function("save.image", "file")
def save_image(t: Translator, call: Arguments) -> Value:
    files.target(t, call.node("file") if "file" in call else Constant(0, 0, ".RData", "character"))
    raise LeftOutError("Python has no workspace to save")


def _packages(t: Translator) -> list[str]:
    """Those that are attached, in the order in which R searches them."""
    named = [each for name in t.state.get("attached", []) for each in (_ATTACHES.get(name), name)]
    return [*reversed(dict.fromkeys(filter(None, named))), "datasets"]


def _home(t: Translator, name: str) -> str | None:
    return next((p for p in _packages(t) if name in ATTACHED_SETS.get(p, "").split()), None)


def _data_set(
    t: Translator, name: str, package: str | None
) -> tuple[ast.expr, dict[str, Kind | str]]:
    packages = [package] if package else _packages(t)
    if not all(re.fullmatch(r"[A-Za-z][\w.]*", each, re.ASCII) for each in (name, *packages)):
        raise UntranslatableError(f"{name} is not the name of a data set")
    file, listed = f"{name}.RData", ", ".join(f'"{each}"' for each in packages)
    home = listed if len(packages) == 1 else f"intersect(c({listed}), .packages(TRUE))"
    line = (
        f'e <- new.env(); data("{name}", package = {home}, envir = e); '
        f'save(list = ls(e), envir = e, file = "{file}")'
    )
    need = f"Export {name} to {t.options.data_folder}, and migrate again. In R: {line}"
    place, path = files.source(t, Constant(0, 0, file, "character"), need)
    if path:
        return place, _contents(t, place, path)
    if name in _SEVERAL:
        return place, dict.fromkeys(_SEVERAL[name].split(), kinds.UNKNOWN)
    return place, {name: kinds.table(None, "tibble" if package == "ggplot2" else "")}


@function("data", "... list package verbose envir")
def data(t: Translator, call: Arguments) -> Value:
    call.ignore("verbose")
    _require_top(t, call)
    if "envir" in call and called(call.node("envir")) not in ("environment", "globalenv"):
        raise UntranslatableError("data() into another environment has no translation")
    names = [word(node) for _, node in call.dots] + (
        [call.constant("list")] if "list" in call else []
    )
    if not names:
        raise LeftOutError("it only lists data sets")
    for name in names:
        if not isinstance(name, str):
            raise UntranslatableError("data() needs the name of each set written out")
        _unpack(t, *_data_set(t, name, call.constant("package", None) or _home(t, name)))
    return NOTHING


def _member(place: ast.expr, contents: dict[str, Kind | str], name: str) -> Value:
    kind = contents.get(name, f"the exported file does not hold `{name}`")
    if isinstance(kind, str):
        raise UntranslatableError(kind)
    return Value(expression("r.load(place)[name]", place=place, name=name), kind)


@function(":: :::", "package name")
def from_package(t: Translator, call: Arguments) -> Value:
    package, name = (word(node) or "" for node in (call.node("package"), call.node("name")))
    if name not in ATTACHED_SETS.get(package, "").split():
        raise UntranslatableError(f"{package}::{name} as a value has no translation")
    return _member(*_data_set(t, name, package), name)


@unbound
def already_there(t: Translator, name: str) -> Value | None:
    """A variable of the user's workspace, or a table of an attached package."""
    value = None
    if workspace := t.options.workspace:
        place, path = files.source(t, Constant(0, 0, str(workspace.resolve()), "character"))
        if path and name in (contents := _contents(t, place, path)):
            value = _member(place, contents, name)
    if value is None and (package := _home(t, name)):
        value = _member(*_data_set(t, name, package), name)
    if value is None:
        return None
    variable = t.python_name(name, t.top)
    t.preamble[f"data {name}"] = writing.statements("name = x", name=variable, x=value.code)
    t.top.bindings[name] = Binding(value.kind)
    return t.held(Name(0, 0, name))
