"""Running a user's script in plain Octave, with the toolbox and the recorder on its path."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from scipy.io import savemat

from octave.calls import read_calls
from octave.local_functions import runnable
from octave.paths import toolbox_path
from octave.stand_ins import write_stand_ins
from octave.variables import read_variables
from pyref.core.errors import InputError, require_count
from pyref.protocol.hosting import Host, Service, hosting
from pyref.protocol.scripts import Place, Recording, Script
from pyref.tables.spreadsheets import readmatrix, xlsread

_COPY = "__script__"
_PARSE_ERROR = re.compile(r"(?:parse|syntax) error near line (\d+).*? file (.*?\.m)(?:\s|$)")
# Paths reach Octave in its environment, so that none becomes source text.
_PROGRAM = f"""
crash_dumps_octave_core(false);
save_default_options('-binary');
warning('off', 'Octave:shadowed-function');
warning('off', 'Octave:function-name-clash');
addpath(getenv('PYREF_HOME'), getenv('PYREF_STAND_INS'), getenv('PYREF_RECORDER'), ...
        getenv('PYREF_TOOLBOX'));
try
  rng(str2double(getenv('PYREF_SEED')));
  __workspace__();
  {_COPY};
  __variables__();
  __ask__('end', '');
catch failure
  __ask__('error', failure.message, failure.stack);
end
"""


@contextmanager
def recording(label: str, octave: str, script: Script, deadline: float) -> Iterator[Recording]:
    seed = require_count("seed", script.seed or 0, 0, 2**32 - 1)
    with hosting(label, script) as host:
        run, variables = _Run(host), host.folder / "variables.mat"
        write_stand_ins(host.folder / "stand-ins")
        environment = {
            "PYREF_FOLDER": host.folder,
            "PYREF_HOME": script.path.resolve().parent,  # a large folder is not copied
            "PYREF_STAND_INS": f"{host.folder.resolve()}/stand-ins/",
            "PYREF_RECORDER": f"{toolbox_path().with_name('recorder')}/",
            "PYREF_TOOLBOX": f"{toolbox_path()}/",
            "PYREF_WORKSPACE": script.workspace.resolve() if script.workspace else "",
            "PYREF_VARIABLES": variables if script.keeps_variables else "",
            "PYREF_SEED": seed,
            "OMP_NUM_THREADS": 1,  # so that sums do not depend on the number of cores
            "OPENBLAS_NUM_THREADS": 1,
        }
        command = ["env", *(f"{name}={value}" for name, value in environment.items())]
        command += [*shlex.split(octave), "--norc", "--quiet", "--no-history", "--eval", _PROGRAM]
        calls = read_calls(host.folder / "calls.mat", label, run.place)
        yield host.run(command, calls, partial(read_variables, variables, label), deadline)


class _Run:
    """Writes the copy that Octave runs, and serves it in terms of the user's own files."""

    def __init__(self, host: Host) -> None:
        self._host, self._scratch = host, host.scratch
        self._runnable = runnable(host.scratch.script.read_bytes(), _COPY)
        (host.scratch.folder / f"{_COPY}.m").write_bytes(self._runnable.text)
        self._services: dict[str, Service] = dict(host.services)
        services: dict[str, Service] = self._services | {
            "error": self._fail,
            "folder": self._original_folder,
            "xlsread": partial(self._read_table, xlsread),
            "readmatrix": partial(self._read_table, readmatrix),
        }
        host.services = {verb: partial(self._serve, each) for verb, each in services.items()}

    def place(self, file: str, line: int) -> Place:
        path, root = Path(os.path.normpath(self._scratch.folder / file)), self._scratch.root
        if not line or path.stem == _COPY:
            return Place(self._scratch.script.name, self._runnable.original_line(line))
        mirrored = path if path.is_relative_to(root) else root / path.relative_to("/")
        return self._host.place(str(mirrored), line)

    def _serve(self, service: Service, place: Place, text: str) -> str | None:
        return service(self.place(*place), text)

    def _fail(self, place: Place, message: str) -> None:
        if found := _PARSE_ERROR.search(message):
            place = self.place(found[2], int(found[1]))
            message = " ".join(["Octave cannot parse this line.", *message[found.end() :].split()])
        message = re.sub(r" near line \d+, column \d+", "", message)  # the copy's line
        self._services["error"](place, message.replace(_COPY, self._scratch.script.stem))

    def _original_folder(self, place: Place, name: str) -> str | None:
        copy, _ = self._scratch.for_reading(name.replace("\\", "/"))
        if copy and (original := "/" / copy.relative_to(self._scratch.root)).is_dir():
            return str(original)
        self._host.note(place, f"There is no folder {name} to add to the path.")
        return None

    def _read_table(self, reader: Callable[..., dict[str, Any]], place: Place, text: str) -> str:
        path, arguments = self._host.folder / "table.mat", json.loads(text)
        try:
            savemat(path, reader(partial(self._services["read"], place), *arguments))
        except TypeError as error:
            raise InputError(f"These arguments are not supported: {text}.") from error
        return str(path)
