"""R's files without R: one that it wrote from synthetic data, and some built by hand."""

import gzip
import lzma
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyref import load
from pyref.core.errors import InputError
from pyref.store.r_files import import_model, read_objects, read_raw
from pyref.store.r_files.limits import MOST_NESTING

SAMPLE = Path(__file__).with_name("formats") / "synthetic-models.RData"
CONTENT = lzma.decompress(SAMPLE.read_bytes())
NULL, LIST, NUMBERS = 254, 19, 14


def words(*values):
    return struct.pack(f">{len(values)}i", *values)


def symbol(name):
    return words(1, 9, len(name)) + name.encode()


def rds(body, version=2):
    return b"X\n" + words(version, 0x40502, 0x20300) + body


def sequence(length):
    description = words(2) + symbol("compact_intseq") + words(NULL)
    return (
        words(238)
        + description
        + words(NUMBERS, 3)
        + struct.pack(">3d", length, 1, 1)
        + words(NULL)
    )


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    path = tmp_path_factory.mktemp("r") / "file.rds"

    def open_bytes(content):
        path.write_bytes(content)
        return read_objects(path)

    return open_bytes


@pytest.mark.parametrize("name", ["train", "forest", "gbm", "earth", "ksvm"])
def test_a_stored_model_predicts_as_r_did(name):
    objects = read_objects(SAMPLE)
    for model in (load(SAMPLE, f"fits${name}"), objects["fits"][name]):
        predictions = model.predict(objects["rows"])
        assert_allclose(predictions, objects["predictions"][name], rtol=0, atol=1e-9)


def test_a_short_sequence_is_written_out(opened):
    assert opened(rds(sequence(3)))[""].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not written by R"),
        (b"a,b\n1,2\n", "not written by R"),
        (b"RDA3\nA\n3\n", "saved as text"),
        (rds(words(NULL), version=4), "version 4"),
        (rds(words(99)), "unknown type 99"),
        (rds(words(NUMBERS, 2**31 - 1)), "a length of"),
        (rds(words(LIST, -1, 2**20, 0)), "a length of"),
        (rds(words(255, 5)), "not a whole R data file"),
        (SAMPLE.read_bytes()[:-40], "not a whole R data file"),
        (rds(words(LIST, 1) * (MOST_NESTING + 1) + words(NULL)), "objects nest more than"),
        (rds(words(LIST, 1) * 200 + words(NULL)), "lists nest more than"),
        (rds(sequence(2**31 - 1)), "expands to more than 64 MiB"),
        (gzip.compress(rds(words(LIST, 2**21) + words(NULL) * 2**21)), "expands"),
        (gzip.compress(rds(words(NUMBERS, 2**27))) + gzip.compress(bytes(2**20)) * 1024, "expands"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_refused_with_its_cause(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content)


@pytest.mark.parametrize(
    ("part", "value"),
    [("leftDaughter", 1), ("rightDaughter", 10**6), ("bestvar", 3), ("bestvar", 0)],
)
def test_a_split_that_leads_nowhere_never_reaches_a_kernel(part, value):
    forest = read_raw(SAMPLE)["fits"]["forest"]
    forest["forest"][part].data[0] = value
    with pytest.raises(InputError, match="leads nowhere"):
        import_model(forest)


def test_a_fit_whose_results_lack_its_tuning_is_refused():
    fit = read_raw(SAMPLE)["fits"]["train"]
    fit["results"].attr("names").data[0] = "other"
    with pytest.raises(InputError, match="lacks a tuning parameter"):
        import_model(fit)


@given(st.integers(0, len(CONTENT) - 1))
def test_a_file_cut_short_is_refused(opened, length):
    with pytest.raises(InputError):
        opened(CONTENT[:length])


@given(
    st.dictionaries(st.integers(0, len(CONTENT) - 1), st.integers(0, 255), min_size=1, max_size=3)
)
def test_changed_bytes_give_objects_or_a_refusal(opened, changes):
    content = np.frombuffer(CONTENT, np.uint8).copy()
    content[list(changes)] = list(changes.values())
    with suppress(InputError), np.errstate(all="ignore"):
        assert len(opened(content.tobytes())) <= 4
