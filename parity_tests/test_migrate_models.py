"""Translated modelling calls against live R, variable by variable, on synthetic rows."""

from pathlib import Path

import pytest

from pyref.migrate.checking.findings import Verdict
from pyref.migrate.checking.verifying import verify_translation
from pyref.migrate.migration import migrate
from pyref.migrate.translation import Status
from pyref.protocol.scripts import Script

SCRIPTS = Path(__file__).parent / "scripts" / "modelling"


@pytest.mark.parametrize(
    ("name", "least"), [("tuned", 50), pytest.param("direct", 60, marks=pytest.mark.full)]
)
def test_every_variable_is_rs(name, least, tmp_path, r_engine):
    script = tmp_path / f"{name}.R"
    script.write_text("".join((SCRIPTS / part).read_text() for part in ("start.R", script.name)))
    (done,) = migrate(Script(script), tmp_path / "out.py")
    assert [each for each in done.translation.statements if each.status is Status.UNSUPPORTED] == []

    check = verify_translation(done.options, done.translation, 300)
    assert check.error == ""
    assert [each for each in check.findings if each.verdict is Verdict.DIFFERS] == []
    agreeing = {each.name for each in check.findings if each.verdict is Verdict.AGREES}
    assert "afterwards" in agreeing  # the stream
    assert len(agreeing) >= least
