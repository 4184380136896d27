from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyref.core.errors import InputError
from pyref.protocol import scratch as scratch_module
from pyref.protocol.scratch import Scratch
from pyref.protocol.scripts import Script
from pyref.syntax.rmarkdown import r_code


def lab_with(tmp_path, *names, **options):
    for name in ("code/fit.R", *names):
        (tmp_path / "lab" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "lab" / name).write_text(name)
    script = Script(tmp_path / "lab/code/fit.R", tmp_path / "lab", **options)
    return Scratch(tmp_path / "worker" / "mirror", script)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("beside.csv", "code/beside.csv"),
        ("../2019/Soil.csv", "2019/Soil.csv"),
        ("C:\\Users\\lab\\2020\\SOIL.CSV", "2020/Soil.csv"),
        ("/Users/lab/2019/soil.csv", "2019/Soil.csv"),
        ("~/no such folder/beside.csv", "code/beside.csv"),
    ],
)
def test_a_file_is_read_from_a_copy(tmp_path, name, found):
    scratch = lab_with(tmp_path, "code/beside.csv", "2019/Soil.csv", "2020/Soil.csv")
    copy, _ = scratch.for_reading(name)
    assert copy.read_text() == found
    assert copy.is_relative_to(scratch.root)


def test_two_files_of_one_name_are_not_guessed_between(tmp_path):
    scratch = lab_with(tmp_path, "2019/Soil.csv", "2020/Soil.csv")
    assert scratch.for_reading("D:/absent.csv") == (None, None)
    with pytest.raises(InputError, match=r"2019.*2020.*--data-dir"):
        scratch.for_reading("D:/Soil.csv")


def test_a_large_folder_is_copied_only_as_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch_module, "MOST_COPIED_ENTRIES", 2)
    scratch = lab_with(tmp_path, "code/a.csv", "code/b.csv")
    assert [path.name for path in scratch.folder.iterdir()] == ["fit.R"]
    assert scratch.for_reading("b.csv") == (scratch.folder / "b.csv", None)


@given(st.lists(st.sampled_from(["..", "a", ".", "~", "é b"]), max_size=14), st.booleans())
def test_no_write_leaves_the_scratch_folder(tmp_path_factory, parts, is_absolute):
    scratch = lab_with(tmp_path_factory.mktemp("writes"))
    target = scratch.for_writing("/" * is_absolute + str(Path(*parts, "out.csv")))
    assert target.resolve().is_relative_to(scratch.root.resolve())


def test_a_script_in_another_encoding_is_converted_or_refused(tmp_path):
    (tmp_path / "fit.R").write_bytes("# résumé".encode("cp1252"))
    scratch = Scratch(tmp_path / ".one" / "mirror", Script(tmp_path / "fit.R", encoding="cp1252"))
    assert scratch.script.read_text("utf-8") == "# résumé"
    with pytest.raises(InputError, match="as ascii"):
        Scratch(tmp_path / ".two" / "mirror", Script(tmp_path / "fit.R", encoding="ascii"))


def test_r_markdown_keeps_each_line_of_code_where_it_stood():
    document = [
        ("A fit of `r nrow(x)` rows and `r p` columns, by `lm`.", "nrow(x); p"),
        ('```{r first, fig.cap="a, eval=FALSE"}', ""),
        ("a <- 1", "a <- 1"),
        ("```", ""),
        ("```{r eval = F}", ""),
        ("skipped()", ""),
        ("```", ""),
        ("```{python}", ""),
        ("import this", ""),
        ("```", ""),
        ("  ```{r, eval=exists('a'), error=TRUE}", "if (exists('a')) {try({"),
        ("  stop()", "  stop()"),
        ("  ```", "})}"),
        ("```{r}", ""),
        ("#| eval: false", ""),
        ("```", ""),
    ]
    text, code = zip(*document, strict=True)
    assert r_code("\r\n".join(text)).split("\n") == list(code)
