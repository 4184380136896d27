import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pyref.core.kernels import sources_digest
from pyref.core.paths import write_atomically

ROOT = Path(__file__).parents[1]
SHIPPED = {"pyref": "pyref", "rbridge": "rbridge", "octave": "octave", "data": "pyref/data"}
IGNORED = shutil.ignore_patterns("__pycache__")


def test_the_wheel_holds_every_file(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    expected = set()
    for folder, installed in SHIPPED.items():
        copy = shutil.copytree(ROOT / folder, tmp_path / folder, ignore=IGNORED)
        expected |= {f"{installed}/{p.relative_to(copy)}" for p in copy.rglob("*") if p.is_file()}
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").iterdir())) as wheel:
        assert expected - set(wheel.namelist()) == set()


def test_an_edit_to_any_kernel_changes_the_cache_key(tmp_path):
    package = shutil.copytree(ROOT / "pyref", tmp_path / "pyref", ignore=IGNORED)
    decorated = re.compile(r"^@(kernel|routine|inline|reordered|intrinsic)$", re.MULTILINE)
    sources = [path for path in package.rglob("*.py") if decorated.search(path.read_text("utf-8"))]
    digests = {sources_digest(package)}
    for path in [*sources, package / "core" / "kernels.py"]:
        path.write_bytes(path.read_bytes() + b"# edited\n")
        digests.add(sources_digest(package))
    assert len(digests) == len(sources) + 2 > 5


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    write_atomically(tmp_path / "report.html", "old")
    with pytest.raises(UnicodeError):
        write_atomically(tmp_path / "report.html", "new \ud800")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.html": "old"}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch, if_available):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    with if_available():
        exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
