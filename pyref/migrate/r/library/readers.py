"""Reading tables from text files and workbooks."""

import codecs
import warnings
from typing import Any

from pyref import r
from pyref.migrate.r import files, kinds
from pyref.migrate.r.arguments import Arguments, matched
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.r.nodes import Call, Node

_BASE_REST = (
    "row.names col.names as.is na.strings colClasses nrows skip check.names strip.white "
    "stringsAsFactors fileEncoding encoding"
)
_BASE_OPTIONS = (
    "header sep quote dec row.names col.names na.strings colClasses:col_classes nrows skip "
    "check.names fill strip.white comment.char stringsAsFactors:strings_as_factors "
    "fileEncoding:encoding as.is"
)
_BASE_DEFAULTS: dict[str, dict[str, Any]] = {
    "read.csv2": {"sep": ";", "dec": ","},
    "read.delim": {"sep": "\t"},
    "read.delim2": {"sep": "\t", "dec": ","},
}
_READR_REST = "col_select id locale na trim_ws skip n_max guess_max progress show_col_types"
_READR_DEFAULTS: dict[str, dict[str, Any]] = {
    "read_csv2": {"delim": ";", "decimal_mark": ","},
    "read_tsv": {"delim": "\t"},
    "read_delim": {"trim_ws": False},
}
_EXCEL_TYPES = {kinds.Element.NUMBER: "numeric", kinds.Element.TEXT: "text"}
_COLUMN_CODES = {
    "col_double": "d",
    "col_character": "c",
    "col_factor": "f",
    "col_skip": "_",
    "col_guess": "?",
}


def _table(
    t: Translator, file: Node, reader: str, options: dict[str, Any], name: str = ""
) -> Value:
    if called(file) == "url":
        file = operands(file)[0]
    if "encoding" in options:
        options["encoding"] = _codec(options["encoding"])
    elif t.options.encoding and reader not in ("read_excel", "read_xlsx"):
        options["encoding"] = t.options.encoding
    place, path = files.source(t, file)
    code = invoke(f"r.{reader}", place, **options)
    if path is None:
        return Value(code, kinds.table(None, name))

    def read() -> kinds.Kind:
        with warnings.catch_warnings(action="ignore"):
            return files.kind_of_data(getattr(r, reader)(path, **options), name)

    return Value(code, files.looked_into(t, code, read))


def _codec(name: str) -> str | None:
    try:
        return codecs.lookup(name.upper().removesuffix("-BOM")).name if name else None
    except LookupError:
        raise UntranslatableError(f"the encoding {name} is not known") from None


@function("read.table", f"file header sep quote dec numerals {_BASE_REST} fill comment.char")
@function(
    "read.csv read.csv2 read.delim read.delim2",
    f"file header sep quote dec fill comment.char {_BASE_REST}",
)
def read_base(t: Translator, call: Arguments) -> Value:
    options = _BASE_DEFAULTS.get(call.name, {}) | files.fixed_options(t, call, _BASE_OPTIONS)
    if "as_is" in options:
        if not isinstance(options["as_is"], bool):
            raise UntranslatableError("`as.is` for some columns only has no translation")
        options["strings_as_factors"] = not options.pop("as_is")
    if call.constant("encoding", "unknown") == "latin1":
        options["encoding"] = "latin1"
    if options.get("row_names", 1) is None or isinstance(options.get("row_names"), list | dict):
        raise UntranslatableError("`row.names` must be one column's name or number")
    reader = "read_table" if call.name == "read.table" else "read_csv"
    return _table(t, call.node("file"), reader, options)


@function("read_delim", f"file delim quote escape_double col_names col_types {_READR_REST}")
@function("read_csv read_csv2 read_tsv", f"file col_names col_types {_READR_REST}")
def read_readr(t: Translator, call: Arguments) -> Value:
    call.ignore("progress", "show_col_types")
    options = _READR_DEFAULTS.get(call.name, {})
    options = options | files.fixed_options(
        t, call, "delim col_names na trim_ws skip n_max guess_max"
    )
    if call.name == "read_delim":
        call.node("delim")
        call.ignore("escape_double")  # RStudio's import writes it, and it touches only quoted text
    if "col_types" in call and (codes := _column_codes(call.node("col_types"))):
        options["col_types"] = codes
    if "locale" in call:
        options |= _locale(call.node("locale"))
    return _table(t, call.node("file"), "read_tibble", options, "tibble")


def _column_codes(node: Node) -> Any:
    if not isinstance(node, Call):
        codes = getattr(node, "value", "unknown")
        if codes is None or set(str(codes)) <= set("?dcf_-"):
            return codes
    elif called(node) in ("cols", "list"):
        found = {
            name: None if operands(each) else _COLUMN_CODES.get(called(each) or "", word(each))
            for name, each in node.arguments
        }
        if None not in found and set(found.values()) <= set("?dcf_-"):
            return found
    raise UntranslatableError("only the types double, character, factor and skip are matched")


def _locale(node: Node) -> dict[str, Any]:
    if called(node) != "locale" or not isinstance(node, Call):
        raise UntranslatableError("`locale` must be written out as locale(...)")
    given, rest = matched("locale", ["...", "decimal_mark", "encoding"], node.arguments)
    options = {name: getattr(each, "value", None) for name, each in given.items()}
    if rest or None in options.values():
        raise UntranslatableError("of a locale, only a fixed decimal_mark and encoding are matched")
    return options


@function(
    "fread",
    "input sep dec header na.strings stringsAsFactors skip check.names data.table showProgress "
    "verbose nThread encoding file",
)
def fread(t: Translator, call: Arguments) -> Value:
    call.ignore("showProgress", "verbose", "nThread")
    names = (
        "sep dec header na.strings skip check.names stringsAsFactors:strings_as_factors encoding"
    )
    options = files.fixed_options(t, call, names)
    options = {name: each for name, each in options.items() if each not in ("auto", "unknown")}
    if isinstance(options.get("skip"), str):
        raise UntranslatableError("`skip` of fread() must be a number")
    name = "data.table" if call.constant("data.table", True) else ""
    return _table(t, call.node("file" if "file" in call else "input"), "fread", options, name)


@function(
    "read_excel read_xls read_xlsx",
    "path sheet range col_names col_types na trim_ws skip n_max guess_max progress",
)
def read_excel(t: Translator, call: Arguments) -> Value:
    call.ignore("progress")
    options = files.fixed_options(t, call, "sheet range col_names na trim_ws skip n_max guess_max")
    options = {name: each for name, each in options.items() if each is not None}
    table = _table(t, call.node("path"), "read_excel", options, "tibble")
    types = files.fixed_options(t, call, "col_types").get("col_types")
    if types is not None:
        found = [_EXCEL_TYPES.get(kind.element) for kind in (table.kind.columns or {}).values()]
        if not found or types not in (found, *([found[0]] * (len(set(found)) == 1))):
            raise UntranslatableError("`col_types` that change a column's type have no translation")
    return table


@function("read.xlsx", "file sheet ... sheetIndex sheetName header colNames check.names xlsxFile")
def read_xlsx(t: Translator, call: Arguments) -> Value:
    head = call.source.function
    attached = [name for name in t.state.get("attached", []) if name in ("xlsx", "openxlsx")]
    package = word(operands(head)[0]) if operands(head) else attached[-1] if attached else None
    if package is None:
        raise UntranslatableError("read.xlsx() needs its package to be named, xlsx or openxlsx")
    if not (call.constant("header", True) is True and call.constant("colNames", True) is True):
        raise UntranslatableError("read.xlsx() without a header has no translation")
    options = {"check_names": True} if package == "xlsx" else {}
    options |= files.fixed_options(t, call, "sheet sheetIndex:sheet sheetName:sheet check.names")
    return _table(t, call.node("xlsxFile" if "xlsxFile" in call else "file"), "read_xlsx", options)
