"""Printing tables and summaries."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table

if TYPE_CHECKING:
    import pandas as pd

    from pyref.migrate.checking.findings import Check
    from pyref.migrate.migration import Migration
    from pyref.parity.verification import Verification
    from pyref.studies import Reproduction

_WIDTH_IN_A_PIPE = 140
_MOST_REMARKS = 12
_TEXT_COLUMNS = ("Level", "Result", "Verdict", "Settings", "Call", "status", "reason")


def console() -> Console:
    """Prints text as it is, so that brackets in a path or a name are not taken for markup."""
    plain = Console(markup=False, highlight=False, emoji=False)
    if not plain.is_terminal:
        plain.width = _WIDTH_IN_A_PIPE
    return plain


def show_rows(columns: Sequence[Column | str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*row)
    console().print(table)


def show_table(table: "pd.DataFrame") -> None:
    columns = [
        Column(name, justify="right" if place and name not in _TEXT_COLUMNS else "left")
        for place, name in enumerate(table.columns)
    ]
    show_rows(columns, table.itertuples(index=False))


def show_summary(study: "Reproduction") -> None:
    from pyref.report.tables import claim_table, figure_table, formatted

    out = console()
    source = "real data" if study.datasets else "SYNTHETIC data"
    out.print(f"{study.name}: {study.paper.authors}, on {source}", style="bold")
    for title, table in study.tables.items():
        out.print(f"\n{title}")
        show_table(formatted(table))
    if study.figures:
        show_table(figure_table(study.figures))
    if study.claims:
        show_table(claim_table(study.claims).drop(columns="Test"))
    for line in [*(f"{part.title}: {part.comparison}" for part in study.parts), *study.notes]:
        out.print(line)
    _show_outcome(study.passed)


def show_verification(found: "Verification") -> None:
    from pyref.report.verification import finding_table

    out = console()
    if found.findings:
        show_table(finding_table(found))
    remarks = [f"{note.place}: {note.text}" for note in found.notes]
    remarks += [
        f"{each.place}: {each.function}, {each.verdict}. {each.detail}"
        for each in found.findings
        if each.verdict != "agrees"
    ]
    for line in (*remarks, str(found)):
        out.print(line, soft_wrap=True)
    _show_outcome(found.passed)


def show_migration(done: "Migration") -> None:
    out, name = console(), done.options.script.name
    out.print(str(done), style="red" if done.status else "green", soft_wrap=True)
    if translation := done.translation:
        gaps = [each for each in translation.statements if each.status == "unsupported"]
        for remarks in (
            [f"{name}:{each.line}: unsupported. {each.reason}" for each in gaps],
            [f"{name}:{each.line}: advice. {each.text}" for each in translation.advice],
        ):
            for line in remarks[:_MOST_REMARKS]:
                out.print(f"  {line}", soft_wrap=True)
            if len(remarks) > _MOST_REMARKS:
                out.print(f"  The report has {len(remarks) - _MOST_REMARKS:,} more.")
        for path in done.exported:
            out.print(f"  Exported {path} from R. Keep it with the data.", soft_wrap=True)
        for need in translation.needs:
            out.print(f"  Before it can run: {need}", soft_wrap=True)


def show_check(script: Path, check: "Check") -> None:
    out = console()
    out.print(f"\nVerifying {script}", style="bold", soft_wrap=True)
    for verdict in dict.fromkeys(each.verdict for each in check.findings):
        found = [each for each in check.findings if each.verdict is verdict]
        for detail in dict.fromkeys(each.detail for each in found):
            names = ", ".join(each.name for each in found if each.detail == detail)
            out.print(f"  {verdict}: {names}. {detail}".rstrip(), soft_wrap=True)
    for line in check.summary:
        out.print(line, soft_wrap=True)
    _show_outcome(check.passed)


def _show_outcome(passed: bool) -> None:
    console().print("PASSED\n" if passed else "FAILED\n", style="green" if passed else "red")
