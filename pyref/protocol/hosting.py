"""Running a script in a scratch folder, under a deadline, while answering its questions.

The script's side writes one line to the pipe "requests" in `Host.folder`: a verb, the file and line
that it has reached, and a text, with tabs between them and no line break in any. It then reads one
line from the pipe "answers": "ok" or "error", a tab, and a text. The verbs are:

- "read", "write": the path to use in place of the one given, or nothing if there is no such file;
- "note": something was switched off;
- "unseeded": the script has drawn from a stream that nobody seeded;
- "error": the script failed, with this message;
- "end": the script reached its end.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pyref.core.errors import InputError, PyrefError
from pyref.protocol.scratch import Scratch
from pyref.protocol.scripts import Call, Note, Place, Recording, Script
from pyref.protocol.worker import Worker, last_output

MOST_NOTES = 200
_SPARE_SECONDS = 60

Service = Callable[[Place, str], str | None]


@contextmanager
def hosting(label: str, script: Script) -> Iterator["Host"]:
    """On leaving, or if this process dies, the scratch folder and every process started go too."""
    for path in filter(None, (script.path, script.workspace)):
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
    if script.data_dir and not script.data_dir.is_dir():
        raise InputError(f"There is no folder {script.data_dir}.")
    with closing(Worker(label, "pyref.core.launch")) as worker:
        yield Host(worker, script)


class Host:
    """`folder` is for the engine's recording. An engine may add verbs to `services`."""

    def __init__(self, worker: Worker, script: Script) -> None:
        self._worker = worker
        self.folder: Path = worker.call("own_folder", deadline=_SPARE_SECONDS)
        self.scratch = Scratch(self.folder / "mirror", script)
        self.services: dict[str, Service] = {
            "read": self._read,
            "write": lambda place, name: str(self.scratch.for_writing(name)),
            "note": self.note,
            "unseeded": self._unseeded,
            "error": self._fail,
            "end": self._end,
        }
        self._notes: dict[Note, None] = {}
        self._error: Note | None = None
        self._has_ended = self._is_unseeded = False

    def run(
        self,
        command: list[str],
        calls: Iterable[Call],
        variables: Callable[[], dict[str, Any]],
        deadline: float,
    ) -> Recording:
        """Run `command` in the script's scratch folder. `calls` must read nothing until asked."""
        log, start = self.folder / "script.log", time.monotonic()
        with self._serving():
            arguments = command, self.scratch.folder, log, deadline
            status = self._worker.call("run", *arguments, deadline=deadline + _SPARE_SECONDS)
        seconds = time.monotonic() - start
        if not (self._has_ended or self._error):
            self._fail(Place(self.scratch.script.name, 0), _fate(status, deadline))
        return Recording(
            calls,
            list(self._notes),
            self._error,
            last_output(log),
            seconds,
            self.scratch.folder,
            variables,
            self._is_unseeded,
        )

    def place(self, file: str, line: int) -> Place:
        """A place in the scratch folder, as the user knows it."""
        return Place(os.path.relpath(self.scratch.folder / file, self.scratch.folder), line)

    def note(self, place: Place, text: str) -> None:
        if len(self._notes) < MOST_NOTES:
            self._notes[Note(place, text)] = None

    def _read(self, place: Place, name: str) -> str | None:
        copy, namesake = self.scratch.for_reading(name)
        if namesake:
            self.note(place, f"Read {namesake} in place of {name}.")
        return str(copy) if copy else None

    def _fail(self, place: Place, message: str) -> None:
        self._error = Note(place, message.replace(str(self.scratch.root), ""))

    def _unseeded(self, place: Place, text: str) -> None:
        self._is_unseeded = True

    def _end(self, place: Place, text: str) -> None:
        self._has_ended = True

    @contextmanager
    def _serving(self) -> Iterator[None]:
        for name in ("requests", "answers"):
            os.mkfifo(self.folder / name)
        # Each is open at both ends, so that it outlasts the script's opening and closing it.
        with (
            (self.folder / "requests").open("r+b", buffering=0) as requests,
            (self.folder / "answers").open("r+b", buffering=0) as answers,
        ):

            def serve() -> None:
                while (request := os.fsdecode(requests.readline())) != "\n":
                    answers.write(os.fsencode(self._answer(request[:-1]).replace("\n", " ") + "\n"))

            server = threading.Thread(target=serve, daemon=True)
            server.start()
            try:
                yield
            finally:
                requests.write(b"\n\n")  # the first ends any line that the script left unfinished
                server.join()

    def _answer(self, request: str) -> str:
        try:
            verb, file, line, text = request.split("\t", 3)
            return "ok\t" + (self.services[verb](self.place(file, int(line)), text) or "")
        except (PyrefError, OSError, ValueError) as error:
            return f"error\t{error}"


def _fate(status: int | None, deadline: float) -> str:
    if status is None:
        return f"It had not ended after {deadline:g} seconds, and was stopped. Raise --timeout."
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"It ended before its last line ({cause})."
