"""Reading and writing files."""

from __future__ import annotations

import ast
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from pyref.migrate.matlab.calls import Call, command, function
from pyref.migrate.matlab.indexing import assign
from pyref.migrate.matlab.kinds import (
    ABSENT,
    CELL,
    MATRIX,
    NET,
    STRUCT,
    TEXT,
    UNKNOWN,
    Kind,
    Value,
    called,
    constant,
    made,
)
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal, statements
from pyref.syntax.matlab import nodes as m

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator

_TABLES = (".xls", ".xlsx", ".xlsm", ".csv", ".txt")
_FORMATS = [m.Text(each) for each in ("-mat", "-v6", "-v7", "-v7.3")]
_MODELS = ("net", "svm")
_NOT_DATA = ("record", "table", "function", "file", "string")


def _file_name(call: Call, position: int = 0) -> str:
    name = call.value(position).kind.constant if position < len(call.nodes) else None
    if not isinstance(name, str) or not PureWindowsPath(name).name:
        raise call.refusal("unless the file's name is known before the script runs")
    return name


def _input(call: Call, endings: tuple[str, ...] = _TABLES) -> tuple[ast.expr, Path]:
    t, name = call.translator, _file_name(call)
    if PureWindowsPath(name).stem.lower() in t.unreadable and endings == _TABLES:
        raise call.refusal("for a workbook that the script has written")
    for each in (name, *(name + ending for ending in endings)):
        if (written := t.around.output_name(each)) in t.written:
            return expression("Path(name)", name=written), Path(written)
    if not (path := t.around.find(f"{t.folder}/{name}" if t.folder else name, endings)):
        raise UntranslatableError(f"there is no file {name}. Name its folder with --data-dir")
    return t.around.path_code(path), path


def _output(call: Call, name: str, variables: dict[str, Kind] | None = None) -> str:
    written = call.translator.around.output_name(name)
    call.translator.written[written] = variables or {}
    return written


@function("fullfile")
def _fullfile(call: Call) -> Value:
    return constant("/".join(_file_name(call, at) for at in range(len(call.nodes))))


@function("pwd")
def _pwd(call: Call) -> Value:
    return made("str(Path.cwd())", replace(TEXT, constant="working directory"))


@function("xlsread")
def _xlsread(call: Call) -> Value:
    call.expect(1, 3)
    if call.n_outputs < 2:
        return called("ml.xlsread", MATRIX, _input(call)[0], *call.values(1))
    value = called("ml.xlsread_with_text", UNKNOWN, _input(call)[0], *call.values(1))
    return value._replace(parts=(MATRIX, CELL, CELL))


@function("readmatrix")
def _readmatrix(call: Call) -> Value:
    call.options(1, ["sheet", "range", "numheaderlines", "delimiter"])
    return called("ml.readmatrix", MATRIX, _input(call)[0], *call.values(1))


@function("csvread dlmread")
def _csvread(call: Call) -> Value:
    call.expect(1, 3 if call.name == "csvread" else 4)
    given = call.values(1)
    if call.name == "csvread":
        return called("ml.csvread", MATRIX, _input(call)[0], *given)
    delimiter = given[0] if given and given[0].kind.constant != "" else None
    return called("ml.csvread", MATRIX, _input(call)[0], *given[1:], delimiter=delimiter)


@function("readtable")
def _readtable(call: Call) -> Value:
    options = call.options(1, ["sheet", "variablenamingrule", "preservevariablenames"])
    named = {"sheet": options.pop("sheet")} if "sheet" in options else {}
    for value in options.values():
        if value.kind.constant is None:
            raise call.refusal()
        named["preserve_names"] = Value(literal(value.kind.constant in ("preserve", 1)))
    return called("ml.readtable", Kind("table"), _input(call)[0], **named)


@function("table2array")
def _table2array(call: Call) -> Value:
    call.expect(1)
    return called("ml.table_numbers", MATRIX, call.value(0))


@function("rmmissing")
def _rmmissing(call: Call) -> Value:
    call.expect(1)
    value = call.value(0)
    kind = MATRIX if value.kind.type == "number" else Kind(value.kind.type)
    return called("ml.rmmissing", kind, value)


def _saved(call: Call) -> tuple[ast.expr, dict[str, Kind] | None]:
    """The file, and the variables asked for. There are none in a text file."""
    t = call.translator
    call.nodes = tuple(n for n in call.nodes if n not in (m.Text("-mat"), m.Text("-ascii")))
    code, path = _input(call, (".mat",))
    if path.suffix.lower() != ".mat":
        call.expect(1)
        return code, None
    held = t.around.saved_kinds(path) if path.is_absolute() else t.written[path.name]
    names = [call.word(position) or "" for position in range(1, len(call.nodes))]
    if missing := [name for name in names if name not in held]:
        raise UntranslatableError(f"{path.name} has no variable {missing[0]!r} that can be read")
    return code, {name: held[name] for name in names or held}


@function("load")
def _load_struct(call: Call) -> Value:
    path, kinds = _saved(call)
    if kinds is None:
        return called("ml.load_text", MATRIX, path)
    if any(kind.type in _MODELS for kind in kinds.values()):
        raise call.refusal("into a struct when the file holds a model. Name the other variables")
    return called("ml.load", replace(STRUCT, fields=kinds), path, *call.values(1))


@command("load")
def _load(call: Call) -> list[ast.stmt]:
    t, (path, kinds) = call.translator, _saved(call)
    if kinds is None:
        name = PureWindowsPath(_file_name(call)).stem
        return assign(t, m.Name(name), called("ml.load_text", MATRIX, path))
    is_all_needed = "save" in t.around.names
    return loading(
        t, path, {n: k for n, k in kinds.items() if is_all_needed or n in t.around.names}
    )


def loading(t: Translator, path: ast.expr, kinds: dict[str, Kind]) -> list[ast.stmt]:
    lines: list[ast.stmt] = []
    for name, kind in kinds.items():
        match path:
            case ast.Call(_, [ast.Constant(str(written))]) if kind.type in _MODELS:
                value = called("pyref.load", kind, _model_file(written, name))
            case _:
                value = called(
                    "pyref.load" if kind == NET else "ml.load_variable", kind, path, name
                )
        lines += assign(t, m.Name(name), value)
    return lines


def _model_file(file: str, name: str) -> str:
    """A MAT-file cannot hold Python's models, so each goes beside it."""
    return f"{Path(file).stem}.{name}.pyref"


@command("save")
def _save(call: Call) -> list[ast.stmt]:
    t = call.translator
    call.nodes = tuple(n for n in call.nodes if n not in _FORMATS)
    file = _file_name(call) if call.nodes else "matlab"
    names = [call.word(position) or "" for position in range(1, len(call.nodes))]
    if strange := [name for name in names if t.variable(name) == ABSENT]:
        raise call.refusal(f"with {strange[0]!r}, which is not a variable")
    names = names or [
        n for n in sorted(t.scope.variables) if n in t.scope and t.scope[n].type != "graphic"
    ]
    kinds = {name: t.scope[name] for name in names if t.scope[name].type not in _NOT_DATA}
    file = _output(call, file if PureWindowsPath(file).suffix else f"{file}.mat", kinds)
    models = [name for name, kind in kinds.items() if kind.type in _MODELS]
    data = [name for name in kinds if name not in models]
    for name in data:
        if not kinds[name].is_certain:
            t.needs_start(name)
    pairs = ast.Dict(list(map(literal, data)), [t.name(name) for name in data])
    lines = statements("ml.save(file, pairs)", file=file, pairs=pairs) if data else []
    for name in models:
        lines += statements("pyref.save(a, file)", a=t.name(name), file=_model_file(file, name))
    if lost := [name for name in names if name not in kinds]:
        t.advise(
            f"{file} will not hold {', '.join(lost)}, which Python cannot write to a MAT-file."
        )
    return lines


@command("csvwrite xlswrite writematrix writetable")
def _write(call: Call) -> list[ast.stmt]:
    call.expect(2)
    is_old = call.name in ("csvwrite", "xlswrite")
    name, value = _file_name(call, int(not is_old)), call.value(int(is_old))
    if value.kind.type in ("cell", "text"):
        raise call.refusal(f"for a {value.kind.type}")
    if call.name == "xlswrite" or name.lower().endswith((".xls", ".xlsx")):
        call.translator.unreadable.add(PureWindowsPath(name).stem.lower())
        name = f"{PureWindowsPath(name).stem}.csv"
        call.translator.advise(f"The translation writes {name} in place of a workbook.")
    function = "ml.writetable" if call.name == "writetable" else "ml.writematrix"
    digits = {"digits": 5} if call.name == "csvwrite" else {}
    return [ast.Expr(called(function, UNKNOWN, _output(call, name), value, **digits).code)]


@function("fopen")
def _fopen(call: Call) -> Value:
    if len(call.nodes) != 2 or (mode := (call.word(1) or "").rstrip("t+")) not in ("w", "a"):
        raise call.refusal("for reading")
    return called("open", Kind("file"), _output(call, _file_name(call)), mode, encoding="utf-8")


@command("fclose")
def _fclose(call: Call) -> list[ast.stmt]:
    call.expect(1)
    if (file := call.value(0)).kind.type != "file":
        raise call.refusal()
    return statements("file.close()", file=file.code)
