"""The reader of genFunction's files, on synthetic files in its forms."""

import itertools

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

import pyref
from pyref.cli.convert import convert
from pyref.core.errors import InputError
from pyref.store import describe

X = np.array([[1.0, 7, 0.5, 7], [4.0, 7, -2, 7], [2.5, 7, 3, 7]])

SETTINGS = {
    "removeconstantrows_apply": ("x1_step1", {"keep": "[1 3]"}),
    "mapminmax_apply": ("x1_step2", {"xoffset": "[1;-2]", "gain": "[0.5;0.4]", "ymin": "-1"}),
    "mapstd_reverse": ("y1_step2", {"ymean": "0", "gain": "2.5e-1", "xoffset": "10"}),
    "removeconstantrows_reverse": (
        "y1_step1",
        {"xrows": "2", "keep": "2", "remove": "1", "constants": "9"},
    ),
}
WEIGHTS = """b1 = [0.1;-0.2];
IW1_1 = [1 -2; ... a long line goes on
  0.5 0.25];
LW2_1 = [0.3 -0.7];
b3 = -1.5e-01;
LW3_2 = 2;"""
HELPERS = """
function y = removeconstantrows_apply(x,settings)
  y = x(settings.keep,:);
end
function y = mapminmax_apply(x,settings)
  y = bsxfun(@minus,x,settings.xoffset);
  y = bsxfun(@times,y,settings.gain);
  y = bsxfun(@plus,y,settings.ymin);
end
function a = tansig_apply(n,~)
  a = 2 ./ (1 + exp(-2*n)) - 1;
end
function a = logsig_apply(n,~)
  a = 1 ./ (1 + exp(-n));
end
function x = mapstd_reverse(y,settings)
  x = bsxfun(@minus,y,settings.ymean);
  x = bsxfun(@rdivide,x,settings.gain);
  x = bsxfun(@plus,x,settings.xoffset);
end
function x = removeconstantrows_reverse(y,settings)
  Q = size(y,2);
  x = nan(settings.xrows,Q,'like',y);
  x(settings.keep,:) = y;
  x(settings.remove,:) = repmat(settings.constants,1,Q);
end
"""


def generated(is_cell=False, in_rows=False, is_old=False):
    given, result = ("X{1,ts}", "Y{1,ts}") if is_cell else ("x1", "y1")
    chain = f"""temp = removeconstantrows_apply({given},x1_step1);
xp1 = mapminmax_apply(temp,x1_step2);
a1 = tansig_apply(repmat(b1,1,Q) + IW1_1*xp1);
a2 = logsig_apply(LW2_1*a1);
a3 = repmat(b3,1,Q) + LW3_2*a2;
temp = mapstd_reverse(a3,y1_step2);
{result} = removeconstantrows_reverse(temp,y1_step1);"""
    if in_rows:
        chain = f"{given} = {given}';\n{chain}\n{result} = {result}';"
    heading, body = "[y1] = net(x1)", f"Q = size(x1,{2 - in_rows}); % samples\n{chain}"
    if is_cell:
        heading, then = "[Y,Xf,Af] = net(X,~,~)", ", " if is_old else "\n"
        body = (
            f"isCellX = iscell(X);\nif ~isCellX{then}X = {{X}}; end;\nTS = size(X,2);\n"
            f"if ~isempty(X)\nQ = size(X{{1}},{2 - in_rows});\nelse\nQ = 0;\nend\n"
            f"Y = cell(1,TS);\nfor ts=1:TS\n{chain}\nend\nXf = cell(1,0);\nAf = cell(3,0);\n"
            f"if ~isCellX{then}Y = cell2mat(Y); end"
        )
    constants = "".join(
        f"{step}.{field} = {value};\n"
        for step, fields in SETTINGS.values()
        for field, value in fields.items()
    )
    note = f"%   x = {'Qx4' if in_rows else '4xQ'} matrix, input #1"
    text = f"function {heading}\n{note}\n{constants}{WEIGHTS}\n{body}\nend\n{HELPERS}"
    for name, (step, fields) in SETTINGS.items() if is_old else ():
        apart = ",".join(f"{step}_{field}" for field in sorted(fields))
        text = text.replace(f",{step})", f",{apart})").replace(f"{step}.", f"{step}_")
        start = f"{name}({'x' if 'apply' in name else 'y'},"
        text = text.replace(f"{start}settings)", f"{start}{apart.replace(step, 'settings')})")
        text = text.replace("settings.", "settings_")
    return text


def expected():
    scaled = (X[:, [0, 2]] - [1, -2]) * [0.5, 0.4] - 1
    hidden = np.tanh(scaled @ np.array([[1, -2], [0.5, 0.25]]).T + [0.1, -0.2])
    output = 2 / (1 + np.exp(-hidden @ [0.3, -0.7])) - 0.15
    return np.column_stack([np.full(3, 9), output / 0.25 + 10])


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "net.m").write_bytes(text.encode(encoding))
        return tmp_path / "net.m"

    return write


FORMS = list(itertools.product([False, True], repeat=3))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_network(form, written):
    assert pyref.load(written(generated(*form))).predict(X) == pytest.approx(expected(), abs=1e-13)


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("\n", "\r", "utf-8"),
        ("% samples", "% échantillons; y1 = 0", "cp1252"),
        ("% samples", "\n%{\nQ = 1;\n %{\n%}\nQ = 2;\n%}", "utf-8"),
        (",1,Q) + ", " , 1 , Q )+", "utf-8"),
    ],
)
def test_layout_and_comments_do_not_matter(old, new, encoding, written):
    path = written(generated(is_cell=True).replace(old, new), encoding)
    assert pyref.load(path).predict(X) == pytest.approx(expected(), abs=1e-13)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("y1_step1);\n", "y1_step1);\ny1 = max(y1,0);\n", "statement 'y1=max"),
        ("Q = size", "x1 = log(x1);\nQ = size", "other arguments or statements"),
        ("Q = size", "system('true');\nQ = size", "other arguments or statements"),
        ("LW3_2*a2", "LW3_2*a1", "statement"),
        ("LW3_2*a2", "LW3_2*a2 + LW2_1*a1", "statement"),
        ("a3 = ", "b3 = 4;\na3 = ", "statement 'b3=4'"),
        ("LW3_2 = 2", "LW3_2 = 2;b3 = 4", "b3 is set twice"),
        ("[0.3 -0.7]", "[0.3 - 0.7]", "plain numbers"),
        ("[0.3 -0.7]", "[0.3 -0.7]'", "other arguments or statements"),
        ("[0.3 -0.7]", "[0.3 -0.7 1]", "do not fit"),
        ("[0.1;-0.2]", "[0.1 -0.2]", "b1 is not a column"),
        ("[0.5;0.4]", "[0.5 0.4]", "not columns"),
        ("[1 3]", "[0 3]", "row that it does not have"),
        ("[1 3]", "[1 3e9]", "impossible"),
        ("exp(-2*n)", "exp(-3*n)", "tansig_apply is missing, or has been changed"),
        ("@rdivide", "@times", "mapstd_reverse is missing, or has been changed"),
        ("logsig_apply", "softmax_apply", "transfer function 'softmax'"),
        ("function a = logsig", "function a = exp(n)\na = n;\nend\nfunction a = logsig", "'exp'"),
        ("net(x1)", "net(x1,x2)", "other arguments"),
        ("size(x1,2)", "size(x1,1)", "other arguments or statements"),
        ("a1 = ", "tapdelay1 = xd1;\na1 = ", "time delays"),
        ("a1 = ", "a1 = " + "(" * 10**6, "too much code"),
    ],
    ids=lambda text: text[:24],
)
def test_an_edited_or_unsupported_file_is_refused(old, new, message, written):
    assert old in generated()
    with pytest.raises(InputError, match=f"net.m: .*{message}"):
        pyref.load(written(generated().replace(old, new)))


def test_convert_says_what_it_found(written, tmp_path):
    app, source, out = typer.Typer(), written(generated()), tmp_path / "net.pyref"
    app.command()(convert)
    said = CliRunner().invoke(app, [str(source), "-o", str(out)], catch_exceptions=False).output
    for line in ("Kind: fitnet", "V1: 1 to 5", "V2: range not known", "V3: -2 to 3", "rows: no"):
        assert line in said
    assert describe(out).provenance["source"] == "net.m"
    assert np.array_equal(pyref.load(out).predict(X), pyref.load(source).predict(X))
    with pytest.raises(InputError, match="would replace an input"):
        convert(out, out)
