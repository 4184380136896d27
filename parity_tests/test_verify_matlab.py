"""Verifying MATLAB scripts under Octave. All data is synthetic."""

import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy.io import savemat

from octave import OctaveEngine
from pyref.parity import compare
from pyref.parity.matlab_calls import replay
from pyref.parity.replaying import replay_script
from pyref.parity.verification import Verdict, Verification
from pyref.protocol.scripts import Script

pytestmark = pytest.mark.usefixtures("octave_engine")

DATA = "x = rand(2, 40); t = sin(4 * x(1, :)) + x(2, :) + rand(1, 40) / 5;"
EVERY_CALL = f"""{DATA} global p1; p1 = 0.5;
net = fitnet(3); net.trainParam.epochs = 4; net = train(net, x, t);
y = net(x);
perform(net, t, y);
net = init(net);
net = configure(net, x, t);
[a, b, c] = dividerand(40, 0.5, 0.25, 0.25);
model = fitrsvm(x', t', 'KernelFunction', 'gaussian', 'Standardize', true);
predict(model, [x'; NaN, 1]);
[~, beta, bias] = svr(x', t', 'rbf', 10, 'eInsensitive', 0.05);
svroutput(x', x' + 0.1, 'rbf', beta, bias);
"""


@pytest.fixture
def verify(tmp_path):
    def run(text, name="job.m", deadline=60, **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        verification = Verification(name)
        engine = OctaveEngine(deadline=deadline)
        replay_script(Script(path, **options), engine, replay, verification)
        return verification

    return run


def listed(verification):
    return [(str(f.place), f.function, f.tally.total()) for f in verification.findings]


def explained(verification):
    return [str(verification), *(finding.detail for finding in verification.findings)]


def test_a_labs_script_verifies(verify):
    found = verify((Path(__file__).with_name("scripts") / "lab_fit.m").read_text())
    assert found.passed, explained(found)
    assert [f.function for f in found.findings] == ["train", "sim", "perform", "perform"]


def test_every_kind_of_call_is_checked_on_its_line(verify):
    found = verify(EVERY_CALL)
    assert found.passed, explained(found)
    names = "train sim perform init configure dividerand fitrsvm predict svr svroutput"
    assert listed(found) == [(f"job.m:{n}", name, 1) for n, name in enumerate(names.split(), 2)]


def test_other_designs_verify(verify):
    found = verify(f"""{DATA} x(3, :) = 7; x(1, 5) = NaN; two = [t; 1e6 * t .^ 2]; global p1
        net = feedforwardnet([3, 2]); net.trainParam.epochs = 3; net.divideFcn = 'divideblock';
        net = train(net, x, two); net = train(net, x, two); net(x); net(x(:, 1));
        net.IW{{1}} = 2 * net.IW{{1}}; net.divideFcn = 'divideind';
        net.divideParam.trainInd = 30:-1:1; net.divideParam.valInd = 31:35; train(net, x, two);
        old = newff([0, 1; 0, 1], [3, 1], {{'logsig', 'purelin'}}); old.trainParam.epochs = 3;
        old = train(old, x(1:2, :), t); sim(old, x(1:2, :));
        old.trainParam.time = 0; train(old, x(1:2, :), t);
        divideblock(9); divideind(9, 1:3, 5); dividetrain(4); dividerand(1000);
        assert(perform(old, uint8([1, 2]), [1.5, 4]) == 2.125);
        for kernel = {{'linear', 'polynomial'}}
          predict(fitrsvm(x', t, 'KernelFunction', kernel{{1}}, 'KernelScale', 2), x(:, 1)');
        end
        predict(fitrsvm(x(2, :)', t, 'Epsilon', 100), x(2, :)');
        p1 = 2; svr(x(2, :)', t', 'poly', 5); svr(x(2, :)', t', 'linear', 5);
    """)
    assert found.passed, explained(found)
    assert found.tally == {Verdict.AGREES: 22}


def shifted(name, by):
    return lambda inputs: {name: inputs[name] + by}


def with_mu(inputs):
    return {"train_parameters": inputs["train_parameters"] | {"mu": np.array(0.01)}}


def with_scale(inputs):
    return {"options": inputs["options"] | {"KernelScale": np.array(1.001)}}


def reseeded(inputs):
    return {"stream": np.vstack([np.roll(inputs["stream"][:-1], 2), inputs["stream"][-1:]])}


FAULTS = {
    "train": [
        (reseeded, "split"),
        (lambda inputs: {"input_process": ["mapstd"]}, "preprocessing"),
        (with_mu, "fit"),
        (lambda inputs: {"t": inputs["t"] * 1.0001}, "fit"),
    ],
    "sim": [(shifted("weights", 1e-7), "prediction")],
    "perform": [(shifted("y", 1e-6), "metric")],
    "init": [(reseeded, "fit")],
    "configure": [(lambda inputs: {"x": inputs["x"] ** 1.001}, "preprocessing")],
    "dividerand": [(reseeded, "split")],
    "fitrsvm": [(with_scale, "prediction")],
    "predict": [(shifted("bias", 1e-7), "prediction")],
    "svr": [(shifted("C", 0.1), "prediction")],
    "svroutput": [(shifted("p1", 1e-6), "prediction")],
}


def test_planted_faults_are_caught_at_their_stage(tmp_path):
    (path := tmp_path / "job.m").write_text(EVERY_CALL)
    caught = {}
    with OctaveEngine().record(Script(path)) as recording:
        for call in recording.calls:
            for plant, _ in FAULTS[call.function]:
                faulty = replace(call, inputs=call.inputs | plant(call.inputs))
                first = compare(replay(faulty).results, call.outcome()).first_divergence
                caught.setdefault(call.function, []).append(first and first.stage)
    assert caught == {name: [stage for _, stage in faults] for name, faults in FAULTS.items()}


def test_calls_are_found_in_loops_and_functions_and_outlive_clearing(verify, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "split_up.m").write_text("function split_up(n)\n  dividerand(n);\nend\n")
    found = verify(
        b"""%{
function in a comment
%}
clear all; close all; clc; fclose('all'); addpath(genpath('lib'));  % \xe9t\xe9
for k = 1:3
  twice(10);
end
clear all
arrayfun(@split_up, [5, 6]);
dividetrain(3); exit
function twice(n)
  v = [n, n]'; s.end = 'end'; % end
  if v(end) > 0, divideblock(n); end
  inner(n);
end
function inner(n), dividerand(n); end
""".replace(b"\n", b"\r\n"),
        name="2 fit-it.m",
    )
    assert found.passed, explained(found)
    assert listed(found) == [
        ("2 fit-it.m:10", "dividetrain", 1),
        ("2 fit-it.m:13", "divideblock", 3),
        ("2 fit-it.m:16", "dividerand", 3),
        ("lib/split_up.m:2", "dividerand", 2),
    ]


@pytest.mark.parametrize("ending", ["", "\nfunction unused()\nend"])
def test_odd_paths_reach_octave_as_text_and_values_keep_every_bit(tmp_path, ending):
    folder = tmp_path / 'it\'s "зона" `1` $HOME %s'
    folder.mkdir()
    values = np.array([[0.1 + 0.2, -0.0, 5e-324, np.nan, 2.0**53 - 1]])
    savemat(folder / "ölçüm's.mat", {"t": values})
    (path := folder / "土 'a'.m").write_text("perform(fitnet(), t, t);" + ending)
    with OctaveEngine().record(Script(path, workspace=folder / "ölçüm's.mat")) as recording:
        (call,) = recording.calls
        assert (recording.error, call.place) == (None, (path.name, 1))
        assert call.inputs["t"].tobytes() == values.tobytes()


def test_files_are_found_by_name_and_none_of_the_users_is_touched(verify, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    (data / "Boring.csv").write_text("1,2\n3,4\n")
    (data / "headed.csv").write_text("N,Cu\n1,2\n3,4\n")
    (data / "prepare.m").write_text("prepared = 5;")
    savemat(data / "soil.mat", {"depth": 3.0})
    before = {path: path.read_bytes() for path in data.iterdir()}
    found = verify(
        rf"""cd 'C:\Users\me'
        a = csvread('C:\Users\me\boring.csv'); b = readmatrix('D:\headed.csv'); load soil
        [c, words, raw] = xlsread('headed.csv'); run('E:\prepare.m'); load Boring.csv
        assert(isequal(a, b, c, Boring, [1, 2; 3, 4]) && depth == 3 && prepared == 5);
        assert(isequal(words, {{'N', 'Cu'}}) && isequal(raw, {{'N', 'Cu'; 1, 2; 3, 4}}));
        h = figure; subplot(1, 2, 1); p(2) = plot(1:3); h.Color = 'w'; set(gca, 'FontSize', 9);
        ax = gca; ax.XAxis.Label = 'x'; legend([h, ax]); hist(1:9); hold on; ends = xlim;
        lines = gobjects(1, 2); lines(1) = plot(1); plotregression(1, 1); saveas(gcf, 'plot.png');
        parpool(2); delete(gcp('nocreate')); websave('got.csv', 'nowhere');
        net = fitnet(); save everything; clear net; load('everything.mat', 'net'); net.name;
        mkdir('{data}/new'); csvwrite('{data}/Boring.csv', 9); save('{data}/soil.mat', 'a');
        assert(csvread('{data}/Boring.csv') == 9); delete('{data}/headed.csv');
        dividerand(10);
        """,
        name="work/job.m",
        data_dir=data,
    )
    assert found.passed, explained(found)
    assert {path: path.read_bytes() for path in data.iterdir()} == before
    assert [path.name for path in (tmp_path / "work").iterdir()] == ["job.m"]
    notes = [f"{note.place} {note.text}" for note in found.notes]
    assert "job.m:1 cd was switched off." in notes
    assert "job.m:9 websave was switched off." in notes
    assert rf"job.m:2 Read {data}/Boring.csv in place of C:\Users\me\boring.csv." in notes


@pytest.mark.parametrize(
    ("text", "message", "calls"),
    [
        ("error('Out of %s.', 'clay');", "Out of clay.", 1),
        ("oops();\nfunction unused()\nend", "'oops' undefined", 1),
        ("fitnet(5, 'trainbr');", "'trainbr' is not supported", 2),
        ("fitlm(1, 2);", "pyref does not have fitlm.", 2),
        ("xlsread('absent.xlsx');", "There is no file absent.xlsx.", 1),
        ("exit(3)", "It called exit(3).", 1),
        ("x = (1 + ;", "cannot parse", 0),
    ],
)
def test_a_failure_is_reported_with_its_line_and_the_calls_before_it(verify, text, message, calls):
    found = verify("dividerand(10);\n" + text)
    assert not found.passed
    assert found.error.place == ("job.m", 2)
    assert message in found.error.text
    assert found.tally.total() == calls


def test_what_cannot_be_replayed_is_listed_even_if_the_script_catches_it(verify):
    found = verify(f"""{DATA} dividerand(10);
        try, fitrgp(x', t'); end
        try, fitnet(3, 'trainscg'); end
        net = fitnet(2); net.inputs{{1}}.processParams{{2}}.ymin = 0; net = train(net, x, t);
        net(x);
    """)
    assert (found.error, found.passed) == (None, False)
    unchecked = [f.function for f in found.findings if f.verdict is Verdict.NOT_CHECKED]
    assert unchecked == ["fitrgp", "fitnet", "train"]
    assert found.tally[Verdict.AGREES] == 2


def test_a_script_is_stopped_at_the_deadline(verify):
    found = verify("dividerand(10); disp(getpid()); fflush(stdout); while true, end", deadline=2)
    assert "had not ended after 2 seconds" in found.error.text
    assert listed(found) == [("job.m:1", "dividerand", 1)]
    assert not psutil.pid_exists(int(found.output))


def test_a_terminated_octave_dumps_no_workspace(verify):
    found = verify("x = 1; kill(getpid(), 15); builtin('pause', 5);")
    assert "before its last line" in found.error.text
    assert "octave-workspace" not in found.output


def test_the_seed_starts_the_stream(verify):
    assert verify("printf('%d', randperm(6));").output == "635124"
    assert verify("printf('%.6f', rand());", seed=42).output == "0.374540"


def test_memory_does_not_grow_with_the_calls(verify):
    def peak(count):
        tracemalloc.start()
        found = verify(f"t = ones(1, 2e4); for k = 1:{count}, perform(fitnet(), t, t + k); end")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert found.tally == {Verdict.AGREES: count}
        return most

    assert peak(100) < 1.5 * peak(5)
