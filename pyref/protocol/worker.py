"""A reused child process that calls the functions of one module, each call under a deadline.

R is not thread-safe, cannot be timed out from within, and may crash. So it lives here, in a process
group of its own that is ended by its id.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from pyref.core.errors import EngineError

_POLL_SECONDS = 0.05
_LOG_TAIL_BYTES = 2000


class Worker:
    """Starts on the first call, and again after a crash or a missed deadline."""

    def __init__(self, label: str, module: str) -> None:
        self.label = label
        self.module = module
        self._child: _Child | None = None

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def call(self, function: str, *arguments: Any, deadline: float) -> Any:
        if os.name != "posix":
            raise EngineError(f"The {self.label} engine needs Linux or macOS. On Windows, use WSL.")
        child = self._child = self._child or _Child(self.module)
        try:
            succeeded, answer = child.ask((function, arguments), deadline)
        except BaseException as error:  # Ctrl-C too: the child is mid-call, and of no further use
            output = last_output(child.folder / "output.log")
            self.close()
            if isinstance(error, TimeoutError):
                message = f"gave no answer within {deadline:g} seconds, and was stopped."
            elif isinstance(error, EOFError | ConnectionError):
                message = f"crashed ({child.fate()})."
                message += f" Its last output was:\n{output}" if output else ""
            else:
                raise
            raise EngineError(f"The {self.label} engine {message}") from None
        if not succeeded:
            raise EngineError(f"The {self.label} engine failed: {answer}")
        return answer

    def close(self) -> None:
        if self._child:
            self._child.end()
            self._child = None


class _Child:
    def __init__(self, module: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="pyref-worker-"))
        self.connection, theirs = Pipe()
        server = Path(__file__).with_name("server.py")
        with theirs, (self.folder / "output.log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", server, module, str(theirs.fileno()), self.folder],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                cwd=self.folder,
                env={**os.environ, "TMPDIR": str(self.folder)},
            )
        self.end = weakref.finalize(self, _end, self.process, self.connection, self.folder)

    def ask(self, request: object, deadline: float) -> tuple[bool, Any]:
        due = time.monotonic() + deadline
        self.connection.send(request)
        while not self.connection.poll(_POLL_SECONDS):
            # Processes that the child forked can hold the connection open after it has died.
            if self.process.poll() is not None:
                raise EOFError
            if time.monotonic() > due:
                raise TimeoutError
        return self.connection.recv()

    def fate(self) -> str:
        status = self.process.returncode
        return f"exit status {status}" if status >= 0 else str(signal.strsignal(-status))


def last_output(path: Path) -> str:
    with path.open("rb") as log:
        log.seek(max(log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES, 0))
        return log.read().decode(errors="replace").strip()


def _end(process: "subprocess.Popen[bytes]", connection: Connection, folder: Path) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    connection.close()
    shutil.rmtree(folder, ignore_errors=True)
