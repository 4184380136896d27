"""The `pyref_baseline` fixture. pytest loads this in every run, so it imports pyref's work late."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from pyref.core.errors import InputError

UPDATE_FLAG = "--pyref-update"
_WRITTEN = pytest.StashKey[list[Path]]()
_LONGEST_NAME = 100


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("pyref").addoption(
        UPDATE_FLAG, action="store_true", help="record the baselines that are missing or changed"
    )


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for path in config.stash.get(_WRITTEN, []):
        terminalreporter.line(f"pyref recorded {path}")


@dataclass
class BaselineFixture:
    request: pytest.FixtureRequest
    _used: set[Path] = field(default_factory=set)

    def __call__(
        self,
        value: Any,
        name: str = "",
        *,
        inputs: Mapping[str, Any] | None = None,
        data: Any = None,
        **tolerances: float,
    ) -> None:
        """Fail unless `value` matches this test's baseline. A second value needs a `name`."""
        __tracebackhide__ = True
        from pyref.parity.baselines import check_baseline, record_baseline

        path = self._path(name)
        if path in self._used:
            pytest.fail("Two values in this test share a baseline. Give each a name.")
        self._used.add(path)
        self._settle(
            path,
            lambda: check_baseline(path, value, inputs=inputs, data=data, **tolerances),
            lambda: record_baseline(path, value, inputs=inputs, data=data),
        )

    def study(self, path: Path | str, *, engine: str | None = None, **tolerances: float) -> None:
        """Fail unless a study matches the baseline beside it. `path` starts at the test's folder.

        `engine` is the one to record with.
        """
        __tracebackhide__ = True
        from pyref.parity.study_baselines import baseline_path, check_study, record_study
        from pyref.parity.study_files import read_study

        source = read_study(self.request.path.parent / path)
        stored = baseline_path(source.path)
        self._settle(
            stored,
            lambda: check_study(source, stored, n_jobs=1, progress=None, **tolerances),
            lambda: record_study(source, stored, engine=engine),
        )

    def _settle(self, path: Path, check: Callable[[], Any], record: Callable[[], Any]) -> None:
        __tracebackhide__ = True
        if not self.request.config.getoption(UPDATE_FLAG):
            if not (outcome := check()).passed:
                pytest.fail(f"{outcome}\nTo accept these results, run pytest {UPDATE_FLAG}.")
            return
        try:
            if check().passed:  # left alone, so that an update shows only real changes
                return
        except InputError:
            pass  # a damaged baseline is replaced, and any other fault arises again
        record()
        self.request.config.stash.setdefault(_WRITTEN, []).append(path)
        if not (outcome := check()).passed:
            pytest.fail(f"The new baseline does not hold. {outcome}")

    def _path(self, name: str) -> Path:
        test = self.request.node.nodeid.partition("::")[2].replace("::", ".")
        full = f"{test}-{name}" if name else test
        safe = re.sub(r"[^\w.-]+", "_", full, flags=re.ASCII)[:_LONGEST_NAME]
        if safe != full:  # keeps apart names that differ only in what was taken out
            safe += hashlib.sha256(full.encode()).hexdigest()[:8]
        module = self.request.path
        return module.parent / "baselines" / module.stem / f"{safe}.json"


@pytest.fixture
def pyref_baseline(request: pytest.FixtureRequest) -> BaselineFixture:
    """Compare a value, or a study file, with its stored baseline."""
    return BaselineFixture(request)
