"""Whole scripts on synthetic data, against our own Octave toolbox, which is not MATLAB."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat

from pyref.migrate.matlab import translate
from pyref.migrate.options import Options

DATA = "rng(3); x = rand(3, 60); t = sin(3 * x(1, :)) + x(2, :) .* x(3, :) + 0.1 * rand(1, 60);\n"
SCRIPTS = {
    "fitting app": """
        net = fitnet(3, 'trainlm');
        net.input.processFcns = {'removeconstantrows', 'mapstd'};
        net.divideFcn = 'dividerand'; net.divideMode = 'sample'; net.performFcn = 'mse';
        net.divideParam.trainRatio = 60/100; net.divideParam.valRatio = 25/100;
        net.trainParam.epochs = 8;
        [net, tr] = train(net, x, t);
        y = net(x);
        held = t .* tr.testMask{1};
        result = [perform(net, held, y), tr.valInd, tr.best_epoch, tr.perf(end), net.b{1}'];
        if (false), gensim(net); end""",
    "newff": """
        order = randperm(60);
        [p, ps] = mapminmax(x(:, order(1:45)), 0, 1); [q, qs] = mapstd(t(order(1:45)));
        net = newff(p, q, 3); spare = rand;
        net.layers{1}.transferFcn = 'logsig'; net.trainParam.epochs = 5;
        net.IW{1, 1} = net.IW{1, 1} / 2;
        net = train(net, p, q);
        result = mapstd('reverse', sim(net, mapminmax('apply', x(:, order(46:end)), ps)), qs);""",
    "old newff": """
        net = newff(minmax(x), [3 1], {'tansig', 'purelin'}, 'trainlm');
        before = sim(net, x); net.trainParam.epochs = 5;
        result = [before; sim(train(net, x, t), x)];""",
    "networks in cells": """
        [a, b, c] = dividerand(60, 0.5, 0.25, 0.25);
        for k = 1:2
            nets{k} = feedforwardnet([2 k]);
            nets{k}.divideFcn = 'divideind'; nets{k}.trainParam.epochs = 4;
            nets{k}.divideParam.trainInd = a; nets{k}.divideParam.valInd = b;
            nets{k}.divideParam.testInd = c;
            nets{k} = train(nets{k}, x, t);
            result(k, :) = nets{k}(x);
        end""",
    "fitrsvm": """
        model = fitrsvm(x', t', 'KernelFunction', 'gaussian', 'Standardize', true, 'Epsilon', 0.05);
        result = predict(model, x');""",
    "statistics": """
        [z, mu, sd] = zscore(x'); r = corrcoef(t, x(1, :)); [top, at] = max(x, [], 2);
        rows = sortrows(x', -2);
        result = [z(1, :), mu, sd, r(2), corr(x', t')', top', at', rows(1, :), iqr(t), ...
            polyval(polyfit(x(1, :), t, 2), 0.3), quantile(t, [0.1 0.9]), norm(x), ...
            diag(cov(x'))', ([ones(60, 1) x'] \\ t')', setdiff(1:5, [2 4]), ...
            double(num2str(100 * t(1))), double(sprintf('%6.2f|%d|%s', t(2), 7, 'ab'))];""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_script_agrees_with_the_toolbox(octave_engine, tmp_path, name):
    text = f"{DATA}{SCRIPTS[name]}\nafter = rand;\n"
    (tmp_path / "study.m").write_text(f"{text}save -v7 kept.mat result after")
    toolbox = subprocess.check_output([sys.executable, "-m", "octave"], text=True).strip()
    command = ["octave-cli", "--norc", "--path", toolbox, "study.m"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=120)
    theirs, ours = loadmat(tmp_path / "kept.mat"), {}
    exec(translate(text, Options(tmp_path / "study.m", tmp_path / "study.py")).source, ours)
    assert ours["after"] == theirs["after"].item()
    # Training and the SVR solvers are held to 1e-6, as in the other comparisons.
    tolerance = (1e-12 if name == "statistics" else 1e-6) * np.ptp(theirs["result"])
    assert_allclose(ours["result"], theirs["result"], rtol=0, atol=tolerance, strict=True)
