import pytest

from pyref.migrate.r.library.advice import advise
from pyref.syntax.r import parse

SPLIT = "set.seed(1); i <- sample(nrow(d), 50); a <- d[i, ]; b <- d[-i, ]"
SCORE = "mean((predict(lm(y ~ x, a), b) - b$y)^2)"


def advice_on(*lines):
    return dict(advise(parse("\n".join(lines))))


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (["x <- 1", "fit <- caret::train(y ~ ., d)", "sample(3)"], 2, "train draws"),
        (["f <- function() runif(1)", "f()", "set.seed(1)"], 1, "runif draws"),
        ([SPLIT, f"for (k in 1:3) e[k] <- {SCORE}", "which.min(e)"], 3, "make a choice"),
        ([SPLIT, f"e <- {SCORE}", "if (e < least) least <- e"], 3, "make a choice"),
        ([SPLIT, f"w <- 1 / {SCORE}", "m <- lm(y ~ z, a)", "predict(m, b) * w"], 4, "weight"),
        (
            [
                SPLIT,
                "rms <- function(u, v) sqrt(mean((u - v)^2))",
                "which.min(c(rms(predict(lm(y ~ x, a), b), b$y), 3))",
            ],
            3,
            "make a choice",
        ),
        (["d$x <- scale(d$x)", SPLIT], 1, "set aside on line 2"),
        (["p <- preProcess(d)", "d <- predict(p, d)", SPLIT], 1, "set aside on line 3"),
        (
            [
                "unit <- function(x) (x - min(x)) / (max(x) - min(x))",
                "d[] <- lapply(d, unit)",
                SPLIT,
            ],
            1,
            "learned from all rows",
        ),
    ],
)
def test_harm_is_pointed_out_once_at_its_line(lines, line, words):
    found = advice_on(*lines)
    assert list(found) == [line]
    assert words in found[line]


@pytest.mark.parametrize(
    "lines",
    [
        ["f <- function() runif(1)", "set.seed(1)", "f()"],
        ["f <- function() { set.seed(1); runif(1) }", "f()"],
        [SPLIT, f"e <- {SCORE}", "print(e)", "if (e > 5) note <- 'poor'"],
        [SPLIT, "e <- mean((predict(lm(y ~ x, a), a) - a$y)^2)", "which.min(e)"],
        [SPLIT, "which.max(abs(predict(lm(y ~ x, a), b) - b$y))"],
        [SPLIT, "p <- preProcess(a)", "a <- predict(p, a); b <- predict(p, b)"],
        ["heatmap(scale(d))", SPLIT],
        ["d <- scale(d, 10, 2)", SPLIT],
        ["set.seed(1); d <- scale(d)", "d <- d[sample(nrow(d)), ]"],
    ],
)
def test_sound_scripts_get_none(lines):
    assert advice_on(*lines) == {}
