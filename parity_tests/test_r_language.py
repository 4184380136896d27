"""Translated R against live R: the same values to the last bit, and the same names and shapes."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from parity_tests.test_r_syntax import rscript
from pyref import r
from pyref.core.errors import InputError
from pyref.migrate.options import Options
from pyref.migrate.r import translate
from pyref.r import values

# Runs one program a line, in hexadecimal, and writes its `result` in the form of `shown`.
RUN = r"""
quoted <- function(x) paste0("[", paste(ifelse(is.na(x), "null", encodeString(x, quote = '"')),
  collapse = ","), "]")
show <- function(x) {
  if (is.null(x)) return('"NULL"')
  parts <- if (is.list(x)) paste0("[", paste(vapply(x, show, ""), collapse = ","), "]")
    else if (is.numeric(x)) quoted(ifelse(is.na(x), NA_character_, sprintf("%.17g", x + 0)))
    else quoted(as.character(x))
  is_flat <- length(dim(x)) < 2
  paste0("[", paste(parts, quoted(as.character(levels(x))),
    quoted(as.character(if (is_flat) names(x) else colnames(x))),
    quoted(as.character(if (!is_flat) rownames(x))),
    quoted(as.character(if (!is_flat) dim(x))), sep = ","), "]")
}
for (line in readLines(file("stdin"))) {
  at <- seq(1, nchar(line), 2)
  code <- rawToChar(as.raw(strtoi(substring(line, at, at + 1), 16)))
  while ("d" %in% search()) detach(d)
  rm(list = setdiff(ls(), c("code", "show", "quoted")))
  cat(tryCatch({suppressWarnings(eval(parse(text = code), globalenv())); show(result)},
    error = function(e) '"error"'), "\n")
}
"""
SETTING = """
set.seed(7)
a <- c(3, -1.5, 0, 2.25, 10, 7); b <- c(2, NA, 5, 0.1, -4, 5); k <- 1:6; u <- runif(6)
n <- c(p = 1.5, q = -2, s = 4); w <- c("b", "a", "B", "b", "c d", "a"); f <- factor(w)
m <- matrix(c(a, u), nrow = 3); d <- data.frame(x = a, y = b, g = f, z = k); at <- sample(6, 3)
"""
GRAMMAR = {
    "S": "2; 3; 0.1; -1; 2.5; 0; sum(V); mean(V); mean(V, na.rm = TRUE); sd(V); var(V); median(V); "
    "max(V); min(V, S); length(V); S + S; S * S; (S - S); a[2]; u[[3]]; m[2, 3]; d[2, 'x']; "
    "sum(L); nrow(D); prod(V); n[['q']]; sum(M); cor(u, a); -2^2; 7 %/% 2; -7 %% 3",
    "V": "a; b; k; u; n; at; d$y; d[['x']]; d[, 4]; V + V; V - S; V * V; (V) / (V); (V)^2; "
    "(V)^(S); floor(V); "
    "(V) %% (S); (V) %/% (S); -V; c(V, S); c(V, V); (V)[I]; rev(V); sort(V); order(V); abs(V); "
    "sqrt(V); exp(V); log(V); round(V, 1); round(V); cumsum(V); ifelse(L, V, S); which(L); "
    "seq(0.1, 1, by = 0.15); seq(1, 2, length.out = 4); rep(V, 2); rep(V, each = 2); 2:4; 3:1; "
    "unique(V); pmax(V, S); (L) * S; m[, 2]; m[1, ]; rowSums(M); colMeans(M); (D)$x; diff(V); "
    "sapply(V, function(v) v * S); apply(M, 1, max); as.numeric(f); head(V, 2); tail(V, -1); "
    "quantile(u, c(0.1, 0.5)); match(V, V); signif(V, 2); rank(V); with(D, x * y)",
    "L": "V > S; V <= V; V == S; V != S; !(L); (L) & (L); L | L; is.na(V); (V) %in% (V); w == 'b'; "
    "f != 'a'; c(TRUE, FALSE); duplicated(V); any(L); all(L); complete.cases(D)",
    "I": "1; 2:3; -1; -(1:2); c(3, 1, 1); at; -at; L; which(L); -which(L); c(1, 9); 0; order(u)",
    "M": "m; t(M); M * S; M + M; cbind(a, u); rbind(M, S); (M)[-1, ]; scale(m); cbind(M, S); "
    "as.matrix(d[, 1:2]); (M)[, 1:2]; matrix(k, ncol = 2, byrow = TRUE)",
    "D": "d; (D)[at, ]; (D)[-at, ]; subset(D, x > S); subset(D, y > 0 & z != 3); na.omit(D); "
    "d[order(d$y), ]; d[d$x > 1, ]; transform(D, y = x + y); head(D, 3); (D)[, -4]; rbind(d, d)",
    "T": "paste(V, w); paste0('v', S); as.character(V); factor(c(a, S)); table(w); w[I]; f[I]; "
    "sort(w); "
    "sprintf('%.2f and %s', V, S); cut(V, c(-5, 0, 3, 20)); names(V); tapply(V, f, mean)",
    "P": "result <- S; result <- V; result <- V; result <- L; result <- M; result <- D; "
    "result <- T; result <- V\nresult[I] <- S; result <- D\nresult$x[I] <- S; "
    "result <- M\nresult[1, ] <- S; result <- D\nresult$new <- S",
}
PROGRAMS = Path(__file__).with_name("r_programs.R").read_text().split("\n\n")[1:]


def generated(stream, symbol, depth):
    forms = GRAMMAR[symbol].split("; ")
    pieces = [re.split(r"\b([SVLIMDT])\b", form) for form in forms]
    if depth <= 0:
        pieces = [each for each in pieces if len(each) == 1]
    return "".join(
        generated(stream, piece, depth - 1) if place % 2 else piece
        for place, piece in enumerate(stream.choice(pieces))
    )


def shown(x):
    def texts(found):
        return [None if each != each else each for each in values.texts(found)]

    if x is None:
        return "NULL"
    if values.is_list(x) or values.is_table(x):
        parts = [shown(each) for each in r.members(x)]
    elif r.is_a(x, "numeric"):
        parts = [None if each != each else f"{each + 0.0:.17g}" for each in values.numbers(x)]
        parts = [each and each.replace("inf", "Inf") for each in parts]
    else:
        parts = texts(x)
    names = r.colnames(x) if isinstance(x, pd.DataFrame) else r.names(x)
    return [parts, *map(texts, (r.levels(x), names, r.rownames(x), r.dim(x)))]


def in_python(program):
    translation = translate(program, Options(Path("case.R"), Path("case.py")))
    if not translation.is_whole:
        return "unsupported", translation.source
    space = {}
    try:
        with np.errstate(all="ignore"):
            exec(translation.source, space)
    except (ArithmeticError, IndexError, ValueError, InputError) as error:
        return "error", f"{translation.source}\n{error!r}"
    (result,) = (each for each in translation.variables if each.original == "result")
    return shown(
        space["result"] + 1 if result.is_zero_based else space["result"]
    ), translation.source


def in_r(programs):
    lines = rscript(RUN, "\n".join(each.encode().hex() for each in programs) + "\n")
    return list(map(json.loads, lines))


def test_idioms_give_what_r_gives(r_engine):
    programs = [SETTING + each for each in PROGRAMS]
    for program, expected in zip(programs, in_r(programs), strict=True):
        found, source = in_python(program)
        assert expected != "error", program
        assert found == expected, source


def cases(seed, count):
    stream = random.Random(seed)
    programs = (generated(stream, "P", 3) for _ in range(count))
    return [SETTING + each for each in programs if not may_tell_nan_from_na(each)]


def may_tell_nan_from_na(program):
    """A stated limit: Python holds both as NaN."""
    makes_nan = re.search(r"log|sqrt|/|\^|%%|na\.rm|mean", program)
    return makes_nan and re.search(
        "match|%in%|unique|duplicated|paste|character|factor|sprintf", program
    )


@pytest.mark.parametrize(
    ("seed", "count"), [(1, 400), pytest.param(2, 4000, marks=pytest.mark.full)]
)
def test_generated_programs_give_what_r_gives_or_stop(r_engine, seed, count):
    programs = cases(seed, count)
    valid = [
        (p, found) for p, found in zip(programs, in_r(programs), strict=True) if found != "error"
    ]
    stopped = 0
    for program, expected in valid:
        found, source = in_python(program)
        stopped += found in ("error", "unsupported")
        assert found in (expected, "error", "unsupported"), f"{program}\n{source}"
    assert len(valid) > 0.75 * count
    assert stopped < 0.05 * len(valid)
