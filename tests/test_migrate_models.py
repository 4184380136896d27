from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyref import RRandom, caret, models, r
from pyref.caret.control import SCHEMES
from pyref.caret.methods import METHODS
from pyref.caret.preprocessing.recipe import STEPS
from pyref.core.errors import InputError
from pyref.core.r_arguments import python_spelling
from pyref.migrate.options import Options
from pyref.migrate.r import caret_methods, translate
from pyref.migrate.r.library import training
from pyref.migrate.translation import Status
from pyref.models.glm.families import FAMILIES
from pyref.syntax.r import MAX_DEPTH

START = "d <- data.frame(y = c(1, 2), x = c(3, 4), k = factor(c('a', 'b')))\n"


def translated(code):
    return translate(START + code, Options(Path("a.R"), Path("a.py")))


def test_the_translators_tables_are_those_of_the_library():
    assert caret_methods.METHODS.keys() == METHODS.keys()
    for name, takes in caret_methods.METHODS.items():
        record = METHODS[name]
        assert (tuple(takes.tuned.split()), takes.weights) == (
            record.parameters,
            record.takes_weights,
        )
        assert {*map(python_spelling, takes.arguments.split())} <= {*record.free_arguments()}
    assert training.SCHEMES == SCHEMES
    assert set(training.STEPS.split()) == set(STEPS)
    assert set(training.FAMILIES) == set(FAMILIES)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("train(y ~ ., d, tuneGrid = expand.grid(ntree = 1:2, mtry = 1))", "has ntree, mtry"),
        ("train(y ~ ., d, method = 'ranger')", "method 'ranger'"),
        ("train(k ~ ., d)", "regression only"),
        ("train(y ~ ., d, 'rpart', minsplit = 2)", "`minsplit`"),  # R ignores it, and pyref not
        ("train(y ~ ., d, trcontrol = trainControl())", "`trcontrol`"),
        ("train(y ~ ., d, weights = x)", "no case weights"),
        ("train(y ~ ., d, preProc = 'ica')", "'ica'"),
        ("train(y ~ ., d[sample(2), ])", "draws"),  # R evaluates it three times
        ("trainControl('adaptive_cv')", "'adaptive_cv'"),
        ("lm(y ~ poly(x, 2), d)", "`poly`"),
        ("lm(y ~ z, d)", "`z`"),
        ("glm(y ~ x, binomial, d)", "binomial"),
        ("gbm(y ~ x, data = d, cv.folds = 5)", "`cv.folds`"),
        ("predict(lm(y ~ x, d), d, interval = 'confidence')", "`interval`"),
        ("predict(lm(y ~ x, d), data = d)", "`data`"),
        (
            "m <- caretList(y ~ x, d, methodList = 'lm'); s <- caretEnsemble(m)\n"
            "summary(s); runif(1)",
            "draws",
        ),
    ],
)
def test_what_would_give_other_numbers_is_refused_by_name(code, reason):
    (found,) = [each for each in translated(code).statements if each.status is Status.UNSUPPORTED]
    assert reason in found.reason


def test_the_output_is_pyrefs_own_api():
    source = translated(
        "ctrl <- trainControl(method = 'cv', number = 5, verboseIter = TRUE)\n"
        "fit <- train(y ~ ., data = d, method = 'gbm', trControl = ctrl, verbose = FALSE)"
    ).source
    assert "ctrl = caret.TrainControl('cv', number=5)" in source
    assert "fit = caret.train('y ~ .', d, method='gbm', control=ctrl, rng=rng)" in source


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "lm(y ~ x" + " + x" * n + ", d)",
        lambda n: "z <- d$x" + " + d$x" * n,
        lambda n: "z <- " + "-" * n + "d$x",
        lambda n: "z <- d$x" + " |> rev()" * n,
        lambda n: "z <- runif(1)\n" + "if (z > 1) z <- 1 else " * n + "z <- 2",
    ],
)
def test_the_deepest_program_that_parses_also_compiles(nest):
    compile(translated(nest(MAX_DEPTH - 3)).source, "a.py", "exec")


def test_a_late_draw_follows_trains_first():
    table = pd.DataFrame({"x": np.arange(12.0), "y": np.arange(12.0) ** 2})
    rng, by_hand = RRandom(1), RRandom(1)
    stream = r.seed_drawn_first(rng)
    folds = caret.create_folds(table["y"], 2, rng=rng)
    by_hand.sample(2**31 - 1, 1)
    assert str(folds) == str(caret.create_folds(table["y"], 2, rng=by_hand))
    caret.train("y ~ x", table, "lm", control=caret.TrainControl(index=folds), rng=stream)
    assert (stream.random_seed == rng.random_seed).all()


def test_gaps_that_r_refuses_are_refused():
    table = pd.DataFrame({"x": [1, np.nan, 3, 4], "y": [1.0, 2, 3, 5]})
    with pytest.raises(InputError, match="missing"):
        r.fit(models.RandomForest(), "y ~ x", table)
    line = r.fit(models.LinearModel(), "y ~ x", table, na_action="omit")
    assert np.isnan(r.predict(line, table)).tolist() == [False, True, False, False]
    assert len(r.residuals(line)) == 3


@pytest.mark.parametrize(
    ("use", "is_translated"),
    [
        ("fit$resample", True),
        ("mean(fit$resample$RMSE)", True),
        ("RMSE(fit$pred$pred, fit$pred$obs)", True),
        ("fit$resample[order(fit$resample$Resample), ]", True),
        ("fit$resample$RMSE[1]", False),
        ("scores <- fit$resample", False),
        ("head(fit[['pred']])", False),
        ("fit['resample']", False),
        ("RMSE(fit$pred$pred, d$y)", False),
        ("fit$pred[order(fit$pred$Resample), ]", False),
    ],
)
def test_a_table_that_r_shuffles_is_never_read_by_position(use, is_translated):
    last = translated(f"fit <- train(y ~ x, d, 'lm')\n{use}").statements[-1]
    assert (last.status is Status.TRANSLATED) is is_translated, last
    assert is_translated or "shuffles" in last.reason


def test_a_look_at_a_structure_is_left_out_unless_it_draws():
    assert translated("str(d, give.attr = FALSE)").statements[-1].status is Status.LEFT_OUT
    assert translated("str(runif(2))").statements[-1].status is Status.UNSUPPORTED
