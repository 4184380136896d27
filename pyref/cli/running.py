"""What `demo` and `reproduce` share: run studies, show progress, and report."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import typer

from pyref.cli.progress import progress_bar
from pyref.cli.terminal import console, show_summary
from pyref.core.paths import require_writable
from pyref.protocol import Engine
from pyref.report.page import write_report
from pyref.studies import Reproduction, Runner


def run_studies(
    studies: Sequence[Callable[[Runner], Reproduction]], engines: Mapping[str, Engine], out: Path
) -> None:
    require_writable(out)
    with ExitStack() as stack:
        for engine in engines.values():
            stack.enter_context(engine).versions()  # a missing engine is reported before any work
        runner = Runner(engines["python"], engines, stack.enter_context(progress_bar()))
        reproductions = [study(runner) for study in studies]
    write_report(reproductions, out)
    for reproduction in reproductions:
        show_summary(reproduction)
    console().print(f"The report is {out / 'report.html'}", soft_wrap=True)
    if not all(reproduction.passed for reproduction in reproductions):
        raise typer.Exit(1)
