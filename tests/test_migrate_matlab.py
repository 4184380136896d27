"""MATLAB scripts, translated and run. All data here is synthetic."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat, savemat

from pyref import matlab
from pyref.core.errors import InputError
from pyref.migrate.matlab import translate
from pyref.migrate.options import Options
from pyref.migrate.translation import Status

pytest.importorskip("tree_sitter_matlab")


@pytest.fixture
def migrate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text, **more: translate(
        text, Options(tmp_path / "s.m", tmp_path / "s.py", **more)
    )


@pytest.fixture
def run(migrate, tmp_path):
    def run(text, **more):
        translation = migrate(text, **more)
        assert gaps(translation) == []
        names = {"__name__": "__main__", "__file__": str(tmp_path / "s.py")}
        exec(translation.source, names)
        return names

    return run


def gaps(translation):
    return [(s.line, s.reason) for s in translation.statements if s.status is Status.UNSUPPORTED]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for i = 1:3, x(i, :) = [i, i^2]; end", [[1, 1], [2, 4], [3, 9]]),
        ("for k = 1:2, for i = 1:4-k, x(i) = k; end, if k == 1, clear x, end, end", [[2, 2]]),
        ("x = 2; for i = 1:2, y = x' * x; x = [x; 1]; end; x = y;", 5),
        ("x = 0; while true, x = x + 1; if x > 2.5, break, end, end", 3),
        ("x = 0; for i = 7/2:-1:1, x = x + i; end; for i = 1:5/2, x = x + i; end", 10.5),
        ("switch 'b', case 'a', x = 1; case {'b', 'c'}, x = 2; otherwise, x = 3; end", 2),
        ("a = [1 2]; f = @(v) v + a; a(1) = 9; x = f(1);", [[2, 3]]),
        ("a = [1 2]; b = f(a); x = [a b];\nfunction v = f(v)\nv(1) = 5;\nend", [[1, 2, 5, 2]]),
        (
            "[~, x] = f(3);\nfunction [a, b] = f(p, q)\nif nargin < 2, q = 4; end\n"
            "a = p; b = q;\nend",
            4,
        ),
        ("x = f(4);\nfunction y = f(n)\nif n < 2, y = 1; return, end\ny = n * f(n - 1);\nend", 24),
        ("x = f(2) + f([1 2; 3 4]);\nfunction y = f(a)\ny = a * a;\nend", [[11, 14], [19, 26]]),
        ("s.in.b = 1; t = s; t.in.b(2) = 5; c{2} = t; x = [s.in.b, c{2}.in.b];", [[1, 1, 5]]),
        ("np = 1; lambda = 2; lambda_ = 3; ml = [np lambda lambda_]; x = sum(ml);", 6),
        ("a = [true true]; x = a + a + ('b' - 'a');", [[3, 3]]),
        ("x = max([1 5; 7 2], [], 'all') * [1 2]';", [[7], [14]]),
        ("x = [round(2.5), round(-0.5), mod(-1, 3), prctile([1 2 3 4], 25)];", [[3, -1, 2, 1.5]]),
        ("x = [1 1; 1 2; 1 3] \\ [3; 5; 7];", [[1], [2]]),
        ("[y, a, b] = premnmx([2 4 6]); x = [y, postmnmx(0.5, a, b)];", [[-1, 0, 1, 5]]),
        # Recorded from MATLAB R2023b, as published in the tests of the livre interpreter.
        (
            "rng(0); x = randi(10, 1, 5); rng(0); x(2, 1:3) = randi([5 8], 1, 3);",
            [[9, 10, 2, 10, 7], [8, 8, 5, 0, 0]],
        ),
        ("rand(2); rng default; x = randperm(6);", [[6, 3, 5, 1, 2, 4]]),
    ],
)
def test_values(run, text, expected):
    assert_allclose(run(text)["x"], np.array(expected, float), strict=np.ndim(expected) > 0)


@pytest.mark.parametrize(
    "text",
    ["x = a(1:4);", "i = 1; x = a(i - 1);", "x = a(1.5);", "x = sqrt(-a);", "x = (-8)^(1/3);"],
)
def test_what_numpy_would_pass_over_raises(run, text):
    with pytest.raises((InputError, IndexError)):
        run(f"a = [1 2 3]; {text}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x = randn(3);", "draws for it are not known"),
        ("x = randperm(5, 2);", "not known"),
        ("net = fitnet(3, 'trainbr');", "trainbr"),
        ("net = fitnet(3); net.performParam.regularization = 0.1;", "regularization"),
        ("m = fitrsvm([1; 2], [1; 2], 'KernelScale', 'auto');", "auto"),
        ("surf(rand(3))", "may draw"),
        ("parfor i = 1:2, x(i) = rand; end", "stream of its own"),
        ('x = length("abc");', "string"),
        ("x = sum([1 2], 'native');", "native"),
        ("s(2).a = 1;", "array of structs"),
        ("x = xlsread('absent');", "no file absent"),
        ("x = y;", "--workspace"),
        ("f = @(b, b) b;", "one name"),
        ("c = {1}; x = c" + "{end}" * 30, "too long"),
        ("for i = 1:2, " * 21 + "end, " * 21, "nested loops"),
    ],
)
def test_gaps_are_named_and_raise(migrate, text, reason):
    translation = migrate(f"a = 1;\n{text}")
    ((line, found),) = gaps(translation)
    assert line == 2
    assert reason in found
    with pytest.raises(NotImplementedError, match="line 2"):
        exec(translation.source, {})


def test_known_shapes_give_plain_numpy(migrate):
    source = migrate(
        "A = ones(3);\n% mine\nfor i = 1:2\nb = 2 * A(i, 2:end)' + A(end, 1);\nend"
    ).source
    assert "# mine\nfor i in range(1, 3):\n    b = 2 * A[[i - 1], 1:].T + A[-1, 0]" in source


def test_text_stays_text(run):
    assert (
        run("% \"\"\"\x0craise SystemExit\nx = '''); raise SystemExit #\\';")["x"]
        == "'); raise SystemExit #\\"
    )


def test_printing(run, capsys):
    run("fprintf('%d:%5.2f|', [1 2; 3 4]); fprintf('%s %d%%\\n', 'a', 5); disp(['p' num2str(pi)])")
    assert capsys.readouterr().out == "1: 3.00|2: 4.00|a 5%\np3.1416\n"


def test_files_beside_the_script(run, migrate, tmp_path):
    (tmp_path / "twice.m").write_text("function y = twice(x)\ny = 2 * x;\n")
    (tmp_path / "setup.m").write_text("a = 4;\n")
    (tmp_path / "bad.m").write_text("function y = bad\ny = randn;\n")
    assert run("setup\nx = twice(a);")["x"] == 8
    assert run("function x = s\nx = twice(3);\nend")["x"] == 6
    ((line, reason),) = gaps(migrate("\n\nx = bad;"))
    assert (line, reason[:16]) == (3, "in bad.m, line 2")


def test_readers(run, tmp_path):
    (tmp_path / "t.csv").write_text("depth m,Cu\n1,10\n2,\n3,30\n")
    names = run(
        "T = readtable('C:\\lab\\t.csv'); T.e = T.depthM * 2; T = rmmissing(T); a = T{:, 2:end};"
        'b = csvread(\'t.csv\', 1, 0); c = readmatrix("t" + ".csv");'
    )
    assert_array_equal(names["a"], [[10, 2], [30, 6]])
    assert_array_equal(names["b"], [[1, 10], [2, 0], [3, 30]])
    assert_array_equal(names["c"], [[1, 10], [2, np.nan], [3, 30]])


@pytest.mark.parametrize("reader", ["csvread", "readtable"])
def test_a_trailing_separator_is_refused(run, tmp_path, reader):
    (tmp_path / "t.csv").write_text("1,2,\n3,4,\n")
    with pytest.raises(InputError, match="ends in a separator"):
        run(f"x = {reader}('t.csv');")


def test_saving_never_replaces_an_input(run, tmp_path):
    savemat(
        tmp_path / "d.mat", {"a": [[1.0, 2.0]], "k": np.array([[True, False]]), "i": np.uint8(3)}
    )
    assert run("load d a k; a = a(~k); save d a; a = 0; load d")["a"] == 2
    assert loadmat(tmp_path / "d.mat")["a"].size == 2
    assert run("x = a(2);", workspace=tmp_path / "d.mat")["x"] == 2
    with pytest.raises(InputError, match="more than real doubles"):
        run("x = i * 200;", workspace=tmp_path / "d.mat")


def test_a_saved_network_is_loaded_again(run):
    names = run(
        "x = rand(2, 30); net = train(fitnet(2), x, sum(x)); a = net(x);"
        "save kept net; clear net; load kept; b = sim(net, x);"
    )
    assert_array_equal(names["a"], names["b"])


def test_gunn_reads_the_global(run):
    names = run(
        "global p1; p1 = 2; X = rand(9, 2); Y = sum(X, 2);"
        "[n, beta, b] = svr(X, Y, 'rbf', 10, 'eInsensitive', 0.01);"
        "f = svroutput(X, X, 'rbf', beta, b);"
    )
    _, beta, _ = matlab.svr(names["X"], names["Y"][:, 0], "rbf", 10, e=0.01, p1=2)
    assert_array_equal(names["beta"], beta[:, None])
    assert_allclose(names["f"], names["Y"], atol=0.1)


def test_plots(run, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.switch_backend("Agg")
    run(
        "figure; plot([9 9]); plot([4 5 6], 'r-o', 'LineWidth', 2); hold on;"
        "h = plot(1:2, [1 2; 3 4]);"
        "h(1).Color = 'r'; set(gca, 'FontSize', 9); title({'a', 'b'});"
        "legend('p', 'q', 'Location', 'best');"
        "bar([1 2]); scatter(1:2, 3:4, 9, 'filled'); axis([0 inf 0 9])"
    )
    axes = plt.gca()
    plt.close("all")
    assert [line.get_ydata().tolist() for line in axes.lines] == [[4, 5, 6], [1, 3], [2, 4]]
    assert (axes.lines[0].get_xdata()[0], axes.get_title(), axes.get_ylim()) == (1, "a\nb", (0, 9))


SPLIT = "order = randperm(20);\n{0}train = {1}(:, order(1:15)); {0}test = {1}(:, order(16:end));\n"
SEARCH = """rng(1); x = rand(2, 20); best = Inf;
for n = 1:3
  [net, tr] = train(fitnet(n), x, x(1, :));
  score = tr.{};
  if score < best, best = score; end
end"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = 1;\nx = rand;", [(2, "No seed")]),
        (
            "rng(1); x = rand(2, 20);\nz = mapminmax(x);\n" + SPLIT.format("z", "z"),
            [(2, "Scaling")],
        ),
        ("rng(1); x = rand(2, 20);\n" + SPLIT.format("x", "x") + "z = mapminmax(xtrain);", []),
        (SEARCH.format("best_tperf"), [(5, "A choic")]),
        (SEARCH.format("best_vperf"), []),
    ],
)
def test_advice(migrate, text, expected):
    assert [(each.line, each.text[:7]) for each in migrate(text).advice] == expected
