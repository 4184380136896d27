"""What recording costs a script, and whether verifying keeps its memory flat."""

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import command_cost, publish, seconds_text
from octave import toolbox_path
from pyref.protocol import open_engine
from pyref.protocol.scripts import Script

METHOD = """Each script runs alone and under the recorder, in turn, three times; the times are
medians, start-up included. Replaying comes afterwards and is not counted. Memory is the largest
resident size of any one process in `pyref verify`, with 1/40 of the calls and with 1/4."""

_RUNS = 3
_LOOP = "set.seed(1); boston <- MASS::Boston; for (i in 1:ROUNDS) "
_SYNTHETIC = "x = rand(4, 300); t = sin(4 * x(1, :)) + x(2, :) .* x(3, :) + rand(1, 300) / 10; "
# The rounds make each script run for about ten seconds.
_R_JOBS = {
    "caret tunes a forest": (
        _LOOP + 'caret::train(medv ~ ., boston, "rf", tuneLength = 1, ntree = 100, '
        'trControl = caret::trainControl("cv", 5))',
        20,
    ),
    "gbm fits and predicts": (
        _LOOP + 'predict(gbm::gbm(medv ~ ., "gaussian", boston, n.trees = 500), boston, 500)',
        200,
    ),
    "a bootstrap of lm, the worst case": (
        _LOOP + "coef(lm(medv ~ ., boston[sample(506, replace = TRUE), ]))",
        10_000,
    ),
}
_OCTAVE_JOBS = {
    "a network trains and predicts": (
        _SYNTHETIC + "for k = 1:ROUNDS, net = train(fitnet(10), x, t); net(x); end",
        500,
    ),
    "one sample is predicted, the worst case": (
        _SYNTHETIC + "net = train(fitnet(10), x, t); for k = 1:ROUNDS, net(x(:, 1)); end",
        17_000,
    ),
}
_LANGUAGES = {
    "r": (".R", ["Rscript"], _R_JOBS),
    "octave": (".m", ["octave-cli", "--norc", "--path", toolbox_path()], _OCTAVE_JOBS),
}


def _costs(engine, program, path, text, rounds):
    def script(count):
        path.write_text(text.replace("ROUNDS", str(count)) + "\n")
        return path

    alone, recorded = [], []
    for _ in range(_RUNS):
        alone.append(command_cost([*program, script(rounds)])[0])
        with engine.record(Script(script(rounds))) as recording:
            assert recording.error is None, recording.error
            recorded.append(recording.seconds)
    verify = [sys.executable, "-m", "pyref", "verify", "--out", path.with_name(".out"), "--jobs", 1]
    peaks = [command_cost([*verify, script(count)])[1] for count in (rounds // 40, rounds // 4)]
    return {
        "Alone": seconds_text(median(alone)),
        "Recorded": seconds_text(median(recorded)),
        "Added": f"{median(recorded) / median(alone) - 1:.1%}",
        "Peak memory": "{:.0f} MB, then {:.0f} MB".format(*peaks),
    }


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    rows, versions = [], {}
    for name, (suffix, program, jobs) in _LANGUAGES.items():
        with TemporaryDirectory() as scratch, open_engine(name) as engine:
            versions |= engine.versions()
            for title, (text, rounds) in jobs.items():
                path = Path(scratch, "job" + suffix)
                costs = _costs(engine, program, path, text, rounds)
                rows.append({"Script": f"{engine.label}: {title}, {rounds:,} times", **costs})
    publish("recording", "The cost of recording a script", METHOD, rows, versions)
