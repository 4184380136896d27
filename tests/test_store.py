"""The .mat reader, on synthetic files laid out as MATLAB lays out a network."""

import struct
import zlib
from functools import reduce

import numpy as np
import pytest
from scipy.io import savemat

import pyref
from pyref.core.errors import InputError
from pyref.store import describe


def cell(*rows):
    array = np.empty((len(rows), len(rows[0])), object)
    for place in np.ndindex(array.shape):
        array[place] = rows[place[0]][place[1]]
    return array


NONE = np.zeros((0, 0))


def network(**changes):
    """Drops a constant second input, standardises the first, and scales the output."""
    dropping = {"no_change": 0, "keep": 1, "remove": 2, "value": 7.0}
    standardising = {"no_change": 0, "xoffset": 3.0, "gain": 0.5, "ymean": 0}
    scaling = {"no_change": 0, "xoffset": np.uint8(10), "gain": 2 / 190, "ymin": np.int8(-1)}
    link = {"weightFcn": "dotprod", "delays": 0}
    inputs = {
        "size": 2,
        "processFcns": cell(["fixunknowns", "removeconstantrows", "mapstd"]),
        "processSettings": cell([{"no_change": 1}, dropping, standardising]),
    }
    outputs = {"size": 1, "processFcns": cell(["mapminmax"]), "processSettings": cell([scaling])}
    return {
        "inputs": cell([inputs]),
        "outputs": cell([NONE, outputs]),
        "layers": cell(
            [{"size": 2, "transferFcn": "tansig", "netInputFcn": "netsum"}],
            [{"size": 1, "transferFcn": "purelin", "netInputFcn": "netsum"}],
        ),
        "inputConnect": [[1], [0]],
        "layerConnect": [[0, 0], [1, 0]],
        "outputConnect": [[0, 1]],
        "inputWeights": cell([link], [NONE]),
        "layerWeights": cell([NONE, NONE], [link, NONE]),
        "IW": cell([[[1.0], [-2.0]]], [NONE]),
        "LW": cell([NONE, NONE], [[[0.5, 0.25]], NONE]),
        "b": cell([[[0.1], [0.2]]], [NONE]),
        "revert": NONE,
        "trainFcn": "trainlm",
        "trainParam": {"epochs": 12},
        "divideFcn": "divideind",
        "divideParam": {"trainInd": [1, 2], "valInd": [3], "testInd": NONE},
    } | changes


@pytest.fixture
def saved(tmp_path):
    def save(**variables):
        savemat(tmp_path / "net.MAT", variables, appendmat=False)
        return tmp_path / "net.MAT"

    return save


def test_a_network_predicts_through_its_hidden_processing(saved):
    net, x = pyref.load(saved(anything=network(), data=[1, 2])), np.array([1.0, 4.0])
    z = (x - 3) * 0.5
    output = 0.5 * np.tanh(z + 0.1) + 0.25 * np.tanh(-2 * z + 0.2)
    assert net.predict(np.column_stack([x, [7, 99]])) == pytest.approx((output + 1) * 95 + 10)
    assert (net.epochs, net.divide_indices[0].tolist()) == (12, [0, 1])


def test_one_of_several_networks_is_chosen_by_name(saved):
    path = saved(first=network(), second=network(trainParam={"epochs": 5}))
    assert pyref.load(path, "second").epochs == 5
    with pytest.raises(InputError, match="first, second; choose one"):
        pyref.load(path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"inputConnect": [[1], [1]]}, "one feed-forward chain"),
        ({"inputWeights": cell([{"weightFcn": "dotprod", "delays": [0, 1]}], [NONE])}, "delays"),
        ({"inputWeights": cell([{"weightFcn": "dist", "delays": 0}], [NONE])}, "function 'dist'"),
        ({"IW": cell([[[1.0, 2.0]]], [NONE])}, "do not fit its layers"),
        ({"IW": cell([[[1.0], [np.nan]]], [NONE])}, "not finite"),
        ({"outputs": NONE}, "is incomplete"),
    ],
)
def test_a_network_that_cannot_be_run_is_refused(saved, changes, message):
    with pytest.raises(InputError, match=f"net.MAT: .*{message}"):
        pyref.load(saved(net=network(**changes)))


def test_other_files_are_refused_with_the_cause(saved, tmp_path):
    path = saved(net=network())
    whole = path.read_bytes()
    for length in range(0, len(whole) - 8, 97):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"not a whole MAT-file|no network object"):
            pyref.load(path)
    path.write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    with pytest.raises(InputError, match="save it again with -v7"):
        pyref.load(path)
    with pytest.raises(InputError, match="no network object"):
        pyref.load(saved(x=[1, 2]))
    with pytest.raises(InputError, match=r"Unknown kind of model file '\.pkl'"):
        pyref.load(tmp_path / "net.pkl")


def test_a_network_is_found_inside_structures_and_cells(saved):
    other = network(trainParam={"epochs": 5})
    assert pyref.load(saved(results={"best": {"net": other}, "rmse": 1})).epochs == 5
    path = saved(nets=cell([network(), 0], [other, 0]))
    assert pyref.load(path, "nets{2}").epochs == 5
    with pytest.raises(InputError, match=r"nets\{1\}, nets\{2\}; choose one"):
        pyref.load(path)


def test_older_releases_settings_give_the_same_network(saved):
    steps = [
        {"unknown": NONE},
        {"keep": 1, "remove": 2, "value": 7.0},
        {"xmean": 3, "xstd": 2, "ymean": 0, "ystd": 1},
    ]
    scaling = {"xmin": np.uint8(10), "xmax": np.uint8(200), "ymin": np.int8(-1), "ymax": 1}
    old = network()
    old["inputs"][0, 0]["processSettings"] = cell(steps)
    old["outputs"][0, 1]["processSettings"] = cell([scaling])
    x = [[1.0, 7.0], [4.0, 7.0]]
    assert np.array_equal(*(pyref.load(saved(net=net)).predict(x) for net in (old, network())))


def test_the_oldest_networks_have_no_processing_or_division(saved, tmp_path):
    old = network(inputs=cell([{"size": 1, "range": [[2, 5]]}]), outputs=cell([NONE, {"size": 1}]))
    del old["divideFcn"], old["divideParam"], old["revert"]
    pyref.save(net := pyref.load(saved(net=old)), tmp_path / "net.pyref")
    assert net.predict([[3.0]]) == pytest.approx(0.5 * np.tanh(3.1) + 0.25 * np.tanh(-5.8))
    about = describe(tmp_path / "net.pyref")
    assert ([(x.low, x.high) for x in about.inputs], about.targets) == ([(2, 5)], ())


def element(kind, content):
    return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)


def array(kind, shape, *parts):
    heading = element(6, struct.pack("<II", kind, 0)) + element(
        5, struct.pack(f"<{len(shape)}I", *shape)
    )
    return element(14, heading + element(1, b"x") + b"".join(parts))


def compressed(content):
    return struct.pack("<II", 15, len(packed := zlib.compress(content))) + packed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (compressed(struct.pack("<II", 14, 2**31) + bytes(10**5)), "limits of 250 MB"),
        (compressed(array(6, (1, 1), element(9, bytes(8))) + bytes(10**5)), "stated size"),
        (array(1, (50_000, 50_000)), "200,000 arrays"),
        (array(2, (50_000, 50_000), element(5, b"\1\0\0\0"), element(1, b"")), "200,000 arrays"),
        (array(4, (50_000, 50_000), element(16, b"")), "limits of 250 MB"),
        (array(6, (50_000, 50_000), element(9, bytes(8))), "do not fill"),
        (array(4, (), element(16, b"a")), "shape is impossible"),
        (array(0, (1, 1), element(9, bytes(8))), "class or shape"),
        (array(6, (1, 1), element(99, bytes(8))), "no known type"),
        (reduce(lambda inner, _: array(1, (1, 1), inner), range(60), element(14, b"")), "50 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_asks_for_too_much_is_refused_unread(content, message, tmp_path):
    path = tmp_path / "net.mat"
    path.write_bytes(b"MATLAB 5.0 MAT-file".ljust(124) + b"\x00\x01IM" + content)
    with pytest.raises(InputError, match=message):
        pyref.load(path)
