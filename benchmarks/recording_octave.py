"""What recording adds to a MATLAB script that runs for about ten seconds in Octave."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import timed
from octave import OctaveEngine, toolbox_path
from octave.paths import octave_command
from pyref.protocol.scripts import Script

_SYNTHETIC = "x = rand(4, 300); t = sin(4 * x(1, :)) + x(2, :) .* x(3, :) + rand(1, 300) / 10;"
SCRIPTS = {
    "restarts": "for k = 1:{}, net = train(fitnet(10), x, t); perform(net, t, net(x)); end",
    "predictions": "net = train(fitnet(10), x, t); for k = 1:{}, net(x(:, 1)); end",
}
"""The second is the worst case: each call does almost no work."""
_COUNTS = {"restarts": 500, "predictions": 17_000}


def overhead(kind="restarts", share=1.0):
    """The seconds of a recorded run over those of a plain one. `share` shortens the script."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "job.m")
        path.write_text(f"{_SYNTHETIC}\n{SCRIPTS[kind].format(round(_COUNTS[kind] * share))}\n")
        command = [*shlex.split(octave_command()), "--norc", "--path", toolbox_path(), path]
        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

        def plain():
            subprocess.run(command, env=one_core, check=True, capture_output=True)

        def recorded():
            with OctaveEngine().record(Script(path)) as recording:
                assert recording.error is None, recording.error

        return timed(recorded)[0] / timed(plain)[0]
