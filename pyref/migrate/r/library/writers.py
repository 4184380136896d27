"""Writing tables to text files and workbooks."""

from typing import Any

from pyref.migrate.r import files, kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator, described
from pyref.migrate.r.trees import operands, word
from pyref.migrate.translation import UntranslatableError

_TIDY_DEFAULTS: dict[str, dict[str, Any]] = {
    "write_tsv": {"sep": "\t"},
    "fwrite": {"na": "", "digits": 15},
}


def _written(t: Translator, call: Arguments, writer: str, options: dict[str, Any]) -> Value:
    x = call.value("x")
    if x.kind.form is Form.MODEL:
        raise UntranslatableError(f"{call.name}() of {described(x.kind)} has no translation")
    place = [files.target(t, call.node(name)) for name in ("file", "path") if name in call]
    return Value(invoke(f"r.{writer}", x.code, *place, **options), kinds.NULL, is_visible=False)


@function(
    "write.table write.csv write.csv2",
    "x file append quote sep eol na dec row.names col.names qmethod fileEncoding",
)
def write_base(t: Translator, call: Arguments) -> Value:
    if call.constant("fileEncoding", "UTF-8").upper() not in ("UTF-8", ""):
        raise UntranslatableError("only UTF-8 is written")
    options = files.fixed_options(t, call, "quote na row.names")
    if call.name == "write.table":
        options |= files.fixed_options(t, call, "append sep dec col.names qmethod")
    else:
        call.ignore("append", "sep", "dec", "col.names", "qmethod")  # as R does, with a warning
        options |= {"sep": ";", "dec": ","} if call.name == "write.csv2" else {}
    if any(
        not isinstance(options.get(name), bool | None)
        for name in ("quote", "row_names", "col_names")
    ):
        raise UntranslatableError("`quote`, `row.names` and `col.names` must be TRUE or FALSE")
    return _written(t, call, "write_table" if call.name == "write.table" else "write_csv", options)


@function("fwrite", "x file append ... sep na col.names row.names")
@function("write_csv write_tsv", "x file na append col_names path")
def write_tidy(t: Translator, call: Arguments) -> Value:
    if call.constant("row.names", False):
        raise UntranslatableError("fwrite() with row names has no translation")
    options = files.fixed_options(t, call, "sep na append col_names col.names")
    if options.get("append"):
        options.setdefault("col_names", False)
    return _written(t, call, "write_tidy", _TIDY_DEFAULTS.get(call.name, {}) | options)


@function("write_xlsx", "x path")
@function("write.xlsx", "x file ... sheetName row.names rowNames overwrite")
def write_excel(t: Translator, call: Arguments) -> Value:
    call.ignore("overwrite")
    packages = [*t.state.get("attached", []), *map(word, operands(call.source.function)[:1])]
    last = [name for name in packages if name in ("xlsx", "openxlsx")][-1:]
    options = {"row_names": True} if call.name == "write.xlsx" and last == ["xlsx"] else {}
    options |= files.fixed_options(t, call, "sheetName:sheet row.names rowNames:row_names")
    return _written(t, call, "write_excel", options)
