import json
import runpy
from pathlib import Path

import pytest

from pyref.cli import main
from pyref.syntax.rmarkdown import r_code


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def reported(folder):
    return json.loads((folder / "pyref-migrate/results.json").read_text("utf-8"))["scripts"]


def test_a_gap_is_reported_by_line_and_raises(folder, capsys):
    write(folder / "a.R", "depth <- 2\nx <- unheard_of('<b>')\n")
    assert run("migrate", "a.R", "-o", "out.py") == 1
    statuses = [(each["line"], each["status"]) for each in reported(folder)[0]["statements"]]
    assert statuses == [(1, "translated"), (2, "unsupported")]
    assert "a.R:2: unsupported" in capsys.readouterr().out
    assert "&lt;b&gt;" in (folder / "pyref-migrate/report.html").read_text("utf-8")
    with pytest.raises(NotImplementedError, match="unheard_of"):
        runpy.run_path("out.py")


def test_an_edited_file_is_replaced_only_by_force(folder, capsys):
    write(folder / "a.R", "depth <- 2\n")
    output = folder / "a.py"
    assert run("migrate", "a.R") == 0
    output.write_bytes(output.read_bytes().replace(b"\n", b"\r\n"))  # as a checkout may
    assert run("migrate", "a.R") == 0
    fresh = output.read_text()
    for edited in (fresh.replace("2", "3", 1), fresh + "print(depth)\n", "mine = 1\n"):
        output.write_text(edited)
        assert run("migrate", "a.R") == 2
        assert output.read_text() == edited
        assert "--force" in capsys.readouterr().err
    assert run("migrate", "a.R", "--force") == 0
    assert output.read_text() == fresh


def test_no_input_is_replaced_even_by_force(folder):
    write(folder / "a.R", "depth <- 2\n")
    (folder / "link.py").symlink_to("a.R")
    for output in ("a.R", "link.py", "random.py"):
        assert run("migrate", "a.R", "-o", output, "--force") == 2
    assert (folder / "a.R").read_text() == "depth <- 2\n"


def test_a_folder_keeps_its_layout_and_outlives_a_bad_script(folder):
    scripts = {"bad.R": "x <- (", "deep/fit.R": "x <- 1", "deep/fit.Rmd": "`r x <- 2`"}
    for name, text in (scripts | {"random.r": "x <- 3", ".hidden/h.R": "x <- 4"}).items():
        write(folder / "lab" / name, text)
    assert run("migrate", "lab", "-o", "new") == 2
    found = {
        path.relative_to(folder / "new").as_posix(): runpy.run_path(str(path))["x"]
        for path in (folder / "new").rglob("*.py")
    }
    assert found == {"deep/fit_R.py": 1, "deep/fit_Rmd.py": 2, "random_r.py": 3}
    assert "Line 1" in reported(folder)[0]["error"]


def test_the_encoding_must_be_named(folder, capsys):
    (folder / "a.R").write_bytes("site <- 'Jyväskylä'".encode("cp1252"))
    assert run("migrate", "a.R") == 2
    assert "--encoding" in capsys.readouterr().err
    assert run("migrate", "a.R", "--encoding", "cp1252") == 0
    assert runpy.run_path("a.py")["site"] == "Jyväskylä"


def test_prose_survives_as_comments(folder):
    document = "Soft clay.\n```{r}\nx <- 1\n```\n```{r, eval=FALSE}\nx <- 2\n```\nIt is `r y <- x`."
    assert r_code(document, keep_prose=True).count("\n") == document.count("\n")
    write(folder / "a.Rmd", document)
    assert run("migrate", "a.Rmd") == 0
    assert {"# Soft clay.", "# x <- 2"} <= set((folder / "a.py").read_text().splitlines())
    assert runpy.run_path("a.py")["y"] == 1


def test_a_scripts_baseline_tells_changed_numbers_from_changed_data(folder, capsys):
    code = """from pathlib import Path
depths = [float(line) for line in Path(__file__).with_name("depths.txt").read_text().split()]
Path("litter.txt").write_text("")
total = sum(depths)
"""
    write(folder / "a.py", code)
    write(folder / "depths.txt", "1 2")
    assert run("baseline", "record", "a.py") == 0
    write(folder / "a.py", code + "added = 1")
    assert run("baseline", "check", "a.py") == 0
    assert not (folder / "litter.txt").exists()

    write(folder / "a.py", code + "total += 1e-7")
    assert run("baseline", "check", "a.py") == 1
    assert "The numbers changed" in capsys.readouterr().out
    write(folder / "depths.txt", "1 3")
    assert run("baseline", "check", "a.py") == 1
    assert "The input changed: the file 'depths.txt' differs" in capsys.readouterr().out


def test_a_stored_script_baseline_still_passes():
    assert run("baseline", "check", Path(__file__).with_name("formats") / "script_v1.py") == 0
