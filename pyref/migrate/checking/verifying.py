"""Verifying a translation: run both, compare their variables, and keep a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pyref.core.errors import EngineError, PyrefError
from pyref.migrate.checking.findings import Check, Finding, Verdict
from pyref.migrate.checking.pairs import Pair
from pyref.migrate.checking.running import data_fingerprints, run_python
from pyref.migrate.migration import Migration
from pyref.migrate.options import Options
from pyref.migrate.translation import Translation, Variable
from pyref.parity.baselines import require_replaceable, write_baseline
from pyref.parity.study_baselines import baseline_path
from pyref.protocol import Engine, Results, open_engine
from pyref.protocol.engine import StepProgress
from pyref.protocol.scripts import Foreign, Script


def runnable(migrations: Sequence[Migration]) -> Iterator[tuple[Options, Translation, Migration]]:
    """Those that were translated, but for files that are a part of another."""
    done = [(each.options, each.translation, each) for each in migrations if each.translation]
    parts = {
        path.resolve()
        for options, translation, _ in done
        for path in translation.reads
        if path.resolve() != options.script.resolve()
    }
    return (each for each in done if each[0].script.resolve() not in parts)


def verify_translation(
    options: Options,
    translation: Translation,
    deadline: float,
    progress: StepProgress | None = None,
) -> Check:
    """Run the script and the file that was written from it. Only a pass writes the baseline."""
    check = Check()
    name = "octave" if options.script.suffix.lower() == ".m" else "r"
    try:
        require_replaceable(baseline_path(options.output))
        with open_engine(name, deadline=deadline) as engine:
            check.versions = {engine.label: engine.versions()}
            _verify(engine, options, translation, check, progress or (lambda *_: None))
    except (PyrefError, OSError) as error:
        check.error, check.is_bad_input = str(error), True
    return check


def _verify(
    engine: Engine, options: Options, translation: Translation, check: Check, progress: StepProgress
) -> None:
    progress("running the translation", 0.0)
    run = run_python(options.output, engine.deadline)
    if run.error:
        check.error = f"The translation failed at {run.error}"
        return
    progress(f"running the original in {engine.label}", 0.3)
    script = Script(
        options.script,
        options.data_dir,
        options.seed,
        options.sample_kind,
        options.workspace,
        options.encoding,
        keeps_variables=True,
    )
    theirs = _final_variables(engine, script, check)
    pairs = _pairs(translation.variables, run.variables, theirs, engine.label)

    differing = [name for name, pair in pairs.items() if pair.finding().verdict is Verdict.DIFFERS]
    if differing and run.solvers:
        progress("measuring the solvers' own error", 0.6)
        twin = run_python(options.output, engine.deadline, is_twin=True)
        if twin.error:
            check.notes.append(f"With its solvers tight, the translation failed at {twin.error}")
        # Octave's toolbox always solves tightly, so it is its own twin.
        tight = theirs
        if engine.label == "R":
            tight = _final_variables(engine, replace(script, is_tight=True), Check())
        twins = _pairs(translation.variables, twin.variables, tight, engine.label)
        for name in filter(twins.__contains__, differing):
            pairs[name].take_twin(twins[name], max(run.solvers))

    findings = [pair.finding() for pair in pairs.values()]
    findings += _unpaired(translation.variables, run.variables, theirs, pairs)
    check.findings = sorted(findings, key=lambda each: list(Verdict).index(each.verdict))
    if check.passed:
        results = Results(engine.label, check.versions[engine.label], "")
        for pair in pairs.values():
            results.records |= pair.theirs.records
        write_baseline(baseline_path(options.output), results, data_fingerprints(run))
        check.baseline = baseline_path(options.output)


def _final_variables(engine: Engine, script: Script, check: Check) -> dict[str, Any]:
    with engine.record(script) as recording:
        check.notes += [f"{note.place}: {note.text}" for note in recording.notes]
        check.is_unseeded = recording.is_unseeded
        if error := recording.error:
            raise EngineError(f"The original failed at {error.place}: {error.text}")
        return recording.variables()


def _pairs(
    variables: list[Variable], ours: dict[str, Any], theirs: dict[str, Any], engine: str
) -> dict[str, Pair]:
    return {
        each.original: Pair.of(each, ours[each.python], theirs[each.original], engine)
        for each in variables
        if each.python in ours and each.original in theirs
    }


def _unpaired(
    variables: list[Variable], ours: dict[str, Any], theirs: dict[str, Any], pairs: dict[str, Pair]
) -> Iterator[Finding]:
    for name in theirs:
        if name not in pairs:
            yield Finding(name, Verdict.NOT_COMPARED, "Only the original ends with it.")
    for each in variables:
        value = ours.get(each.python, Foreign(""))
        if each.original not in theirs and not isinstance(value, Foreign):
            yield Finding(each.original, Verdict.NOT_COMPARED, "Only the translation ends with it.")
