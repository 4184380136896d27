"""The parity cases in MATLAB's stream. Their tables are synthetic."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case, call, numbered
from pyref.protocol import Draw, NetworkDesign, Networks, Reseed, Study

INPUTS = ["x1", "x.2", "x_3"]


def two_targets():
    """`smooth`, with inputs in unlike ranges, a constant input and a second target.

    The constant is small because scaling leaves it as it is, and a large one saturates every unit.
    """
    table = tables.smooth(n=80)
    return table.assign(
        x1=40 * table["x1"] + 100, flat=0.5, z=table["x4"] / 8 + table["x_3"] * table["x_3"]
    )


def with_gaps():
    """`two_targets`, with values missing from two inputs and both targets."""
    table = two_targets()
    for column, every in {"x1": 17, "flat": 19, "y": 11, "z": 7}.items():
        table[column] = table[column].mask(table.index % every == 3)
    return table


def networks(name, inputs=INPUTS, targets=("y",), count=1, **design):
    """A short training, since rounding errors grow along a long one."""
    design = NetworkDesign(**{"hidden_sizes": [3], "epochs": 8} | design)
    return Networks(name=name, inputs=inputs, targets=targets, design=design, count=count)


def study(*steps):
    """The last step shows that both sides spent the same draws."""
    last = Draw(name="afterwards", **call("rand", n=2))
    return Study(seed=1, stream="MATLAB", steps=[*steps, last])


def stream_steps():
    # 312 numbers use up one block of the generator.
    draws = [call("rand", n=n) for n in (1, 311, 312, 0, 700)]
    draws += [call("randperm", n=n) for n in (1, 2, 213)]
    steps = numbered(Draw, draws)
    for seed in (0, 42, 2**31, 2**32 - 1):
        steps += [Reseed(seed=seed), Draw(name=f"seed {seed}", **call("rand", n=3))]
    return steps


def architecture_steps():
    return [
        networks("no hidden layer", hidden_sizes=[], epochs=2),
        networks("one unit", hidden_sizes=[1]),
        networks("one input", inputs=["x_3"]),
        networks("three in a row", count=3),
        networks("two layers", hidden_sizes=[3, 2]),
        networks(
            "three layers", hidden_sizes=[3, 2, 2], transfer_fcn=["logsig", "purelin", "tansig"]
        ),
        networks("after logsig", hidden_sizes=[2, 3], transfer_fcn=["logsig", "logsig"]),
        networks("tansig output", output_fcn="tansig"),
        networks("logsig outputs", targets=["y", "z"], output_fcn="logsig"),
        networks("two outputs", targets=["y", "z"]),
    ]


def processing_steps():
    inputs = [*INPUTS, "flat"]
    return [
        networks("constant removed", inputs),
        networks("constant kept", inputs, input_process=["mapminmax"]),
        networks("mapstd", inputs, ["y", "z"], input_process=["mapstd"], output_process=["mapstd"]),
        networks(
            "both", input_process=["mapminmax", "mapstd"], output_process=["mapstd", "mapminmax"]
        ),
        networks("unscaled", inputs, input_process=[], output_process=[]),
    ]


def division_steps():
    def listed(*sets):
        return {"divide_fcn": "divideind", "divide_indices": [list(rows) for rows in sets]}

    return [
        networks("ratios to normalise", divide_ratios=(6, 3, 1)),
        networks("halves to round", divide_ratios=(27, 1, 4)),
        networks("no validation", divide_ratios=(0.8, 0, 0.2)),
        networks("blocks", divide_fcn="divideblock", divide_ratios=(0.6, 0.25, 0.15)),
        networks("all for training", divide_fcn="dividetrain"),
        networks("listed", **listed(range(79, 20, -1), range(0, 20, 2), [1])),
        networks("listed, no test", **listed(range(60), range(60, 80), [])),
        networks("given weights", count=2, initial_weights=(np.arange(16) % 7 / 4 - 0.8).tolist()),
    ]


STOPS = {
    "goal": {"goal": 40.0, "epochs": 100},
    "epochs": {"epochs": 3},
    "no epochs": {"epochs": 0},
    "min_grad": {"hidden_sizes": [], "min_grad": 1e-2, "epochs": 100},
    "mu_max": {"mu_max": 0.05, "epochs": 100},
    "max_fail": {"max_fail": 2, "epochs": 100},
    "least mu": {"hidden_sizes": [], "mu": 10.0, "mu_dec": 1e-30, "epochs": 2},
    "damping": {"mu": 2.0, "mu_dec": 0.5, "mu_inc": 3.0},
}

CASES = [
    Case("matlab-stream", two_targets, study(*stream_steps())),
    Case("network-layers", two_targets, study(*architecture_steps())),
    Case("network-processing", two_targets, study(*processing_steps())),
    Case("network-gaps", with_gaps, study(*processing_steps())),
    Case("network-divisions", two_targets, study(*division_steps())),
    Case("network-stops", two_targets, study(*(networks(name, **s) for name, s in STOPS.items()))),
]
