"""Guarding the tables whose rows R's `merge` shuffles and pyref keeps in order."""

from pyref.migrate.r.trees import called, operands, walk, word
from pyref.syntax.r.nodes import Name, Node, Program

SHUFFLED = ("resample", "pred")

_OF_A_COLUMN = {"mean", "sd", "var", "median", "quantile", "min", "max", "range", "sum", "summary"}
_OF_A_COLUMN |= {"sort", "length", "hist", "boxplot"}
_OF_A_TABLE = {"print", "nrow", "ncol", "dim", "names", "colnames", "summary", "defaultSummary"}
_OF_PAIRED_COLUMNS = {"RMSE", "MAE", "R2", "postResample", "rmse", "mae", "cor", "plot"}


def read_in_any_order(program: Program) -> set[int]:
    """The ids of the `$` nodes whose table is used so that the order of its rows cannot matter."""
    found = set(map(id, program.statements))
    for node in (each for top in program.statements for each in walk(top)):
        found.update(map(id, _unordered_tables(node)))
    return found


def _unordered_tables(node: Node) -> list[Node]:
    name, parts = called(node), operands(node)
    tables = [operands(part)[0] for part in parts if called(part) == "$"]
    if name in _OF_PAIRED_COLUMNS:
        is_one_table = len(tables) >= 2 and _path(tables[0]) == _path(tables[1]) != ()
        return tables[:2] if is_one_table else []
    if name == "[" and len(parts) > 1 and called(parts[1]) == "order":
        keys = [_path(key) for key in operands(parts[1])]
        table = _path(parts[0])
        unique = [("Resample",)] if table[-1:] == ("resample",) else [("Resample",), ("rowIndex",)]
        if all(table + key in keys for key in unique):
            return [parts[0], *(operands(key)[0] for key in operands(parts[1]) if operands(key))]
    return parts[:1] * (name in _OF_A_TABLE) + tables[:1] * (name in _OF_A_COLUMN)


def _path(node: Node) -> tuple[str | None, ...]:
    """`a$b$c` as its three names, or nothing for any other expression."""
    if called(node) == "$" and (owner := _path(operands(node)[0])):
        return (*owner, word(operands(node)[1]))
    return (node.text,) if isinstance(node, Name) else ()
