"""Translated dplyr, files and plots against live R, on a synthetic table."""

import os
import random
import runpy

import numpy as np
import pandas as pd
import pytest

from parity_tests.r_tables import plain, run_r
from pyref import r
from pyref.migrate.options import Options
from pyref.migrate.r import translate
from pyref.migrate.translation import Status

HEAD = """suppressMessages({library(dplyr); library(tidyr); library(readr); library(magrittr)})
set.seed(4)
soil <- read.csv("C:/old/soil.csv", stringsAsFactors = TRUE)
tidy <- read_csv("soil.csv", show_col_types = FALSE)
named <- read.csv("soil.csv", row.names = 1)
some <- soil[c(9, 2, 30, 4), ]
fast <- data.table::fread("soil.csv")
wanted <- c("wn", "depth"); limit <- 20; depth <- 1000
"""
CASES = [
    "soil %>% select(Cu, depth:wn, starts_with('K'))",
    "soil %>% select(-id, -c(kind, wn))",
    "soil %>% select(strength = Cu, everything())",
    "soil %>% select(-all_of(wanted), id)",
    "soil %>% select(!ends_with('d'), 1)",
    "soil %>% select(-(1:2))",
    "soil %>% select(where(is.factor), any_of(c('wn', 'absent')))",
    "soil %>% select(names(soil)[3:4])",
    "tidy %>% select_if(is.numeric) %>% rename(`a b` = Cu)",
    "some %>% mutate(a = Cu / depth, b = a + limit, depth = NULL, k = 'x')",
    "some %>% filter(Cu > 0)",
    "named %>% filter(wn > limit, kind != 'clay') %>% arrange(desc(N))",
    "soil %>% filter(limit > 3)",
    "soil %>% filter(!is.na(wn) & kind %in% c('clay', 'Silt'))",
    "tidy %>% arrange(kind, desc(wn))",
    "soil %>% arrange(desc(kind), -N)",
    "soil |> transmute(z = (Cu - mean(Cu)) / sd(Cu), i = row_number(), back = lag(Cu))",
    "soil %>% mutate(w = if_else(wn > limit, 'wet', 'dry'), v = if_else(N > 3, Cu, 0))",
    "soil %>% mutate(w = case_when(wn > 30 ~ 'a', between(N, 2, 4) ~ 'b', TRUE ~ 'c'))",
    "soil %>% mutate(w = case_when(wn > 30 ~ 1, N > 4 ~ Cu))",
    "soil %>% mutate(w = if_else(wn > limit, N > 2, FALSE), v = if_else(N > 2, TRUE, FALSE))",
    "tidy %>% mutate_if(is.character, as.factor)",
    "soil %>% mutate(across(c(Cu, depth), ~ .x / max(.x)))",
    "soil %>% mutate_at(vars(Cu, N), function(v) v * 2)",
    "soil %>% group_by(kind) %>% summarise(m = mean(Cu), n = n(), e = sd(Cu) / sqrt(n))",
    "tidy %>% group_by(kind, N) %>% summarise(Cu = sum(Cu)) %>% mutate(p = Cu / sum(Cu))",
    "tidy %>% group_by(kind) %>% summarise(across(c(Cu, depth), mean))",
    "soil %>% summarise(top = max(Cu), q = quantile(Cu, 0.3), k = n_distinct(kind))",
    "soil %>% group_by(kind) %>% mutate(c = Cu - mean(Cu)) %>% ungroup()",
    "tidy %>% group_by(kind) %>% filter(Cu > median(Cu))",
    "tidy %>% group_by(kind) %>% slice(1:2)",
    "tidy %>% group_by(kind) %>% sample_n(2)",
    "soil %>% count(kind, sort = TRUE)",
    "soil %>% distinct(N, kind)",
    "named %>% distinct(N, .keep_all = TRUE)",
    "soil %>% drop_na(wn) %>% slice(-(1:3), -99)",
    "tidy %>% drop_na() %>% slice(c(n(), 1, 99))",
    "soil %>% slice_tail(n = 3)",
    "named %>% sample_n(7)",
    "named %>% sample_n(30, replace = TRUE)",
    "soil %>% sample_frac(0.75)",
    "soil %>% sample_frac(0.25)",
    "soil %>% sample_frac()",
    "soil %>% slice_sample(prop = 0.29)",
    "soil %>% slice_sample(n = 99)",
    "soil %>% slice_sample(n = 50, replace = TRUE)",
    "bind_rows(some, soil %>% select(kind, Cu) %>% mutate(extra = 1))",
    "bind_rows(list(named[1:2, ], named[2:3, ]))",
    "soil %>% select(id, Cu, wn) %>% gather(what, amount, -id)",
    "soil %>% pivot_longer(c(Cu, wn))",
    "soil %>% slice_max(N, n = 2)",
    "some %>% slice_min(wn, n = 4)",
    "tidy %>% group_by(kind) %>% slice_min(wn)",
    "soil %>% left_join(some %>% select(kind, top = Cu) %>% slice(1:2))",
    "named %>% inner_join(tidy %>% select(wn, Cu, id), by = 'wn')",
    "soil %>% inner_join(tidy %>% count(kind), by = 'kind')",
    "soil %>% pull(kind)",
    "soil %>% .$Cu %>% sum",
    "soil %>% .[1:3, ] %>% mutate(rows = nrow(.))",
    "3 %>% seq(1, .)",
    "soil$Cu %>% {. - min(.)}",
    "coef(soil %>% lm(Cu ~ depth, data = .)) > 0",
    "tibble(a = 1:3, b = a * 2, `c d` = 'x')",
    "as_tibble(named)[2:3, 'Cu']",
    "fast[c(3, 1), ]",
    "fast[wn > limit, .(Cu, id)]",
    "fast[, -c('id', 'N')]",
    "fast[, ..wanted]",
    "fast[2:4]",
    "expand.grid(a = runif(2), b = runif(3))",
    "runif(2)",
]
STEPS = [
    "filter(wn > {n}0)", "filter(N != {n})", "arrange(N)", "arrange(desc(wn), kind)",
    "mutate(Cu = Cu / {n} - mean(Cu))", "sample_frac(0.{n}5 + 0.4)", "slice(-{n})",
    "distinct(N, kind, .keep_all = TRUE)", "select(Cu, everything())",
    "group_by(kind) %>% mutate(depth = depth / sum(depth)) %>% ungroup()",
]  # fmt: skip
PLOTS = """library(ggplot2); library(corrplot); library(lattice)
par(mfrow = c(2, 3))
plot(Cu ~ depth, data = soil, col = soil$kind, main = "Cost in $ and $"); abline(20, 5, col = "red")
legend("top", legend = levels(soil$kind), col = 1:3); grid()
hist(rnorm(50), freq = FALSE, col = "gray45"); lines(density(soil$depth), lty = 2)
barplot(c(a = 1, b = 3), col = c("skyblue2", "White"))
boxplot(Cu ~ kind, soil); plot(soil$wn, type = "b"); points(1:3, c(20, 30, 40), col = 2)
boxplot(soil[, c("Cu", "wn")])
pairs(soil[, 2:5]); par(mfrow = c(1, 1))
corrplot(cor(soil[, c("Cu", "depth", "N")]), type = "upper", addCoef.col = "black")
p <- ggplot(soil, aes(depth, Cu, colour = kind)) + geom_point() + geom_line() + theme_bw()
png("one.png"); print(p); dev.off()
soil %>% ggplot(aes(x = Cu)) + geom_histogram(binwidth = 10) + labs(title = "Cu", y = "Count")
ggplot(tidy, aes(kind)) + geom_bar()
ggplot(tidy, aes(Cu)) + geom_density() + facet_wrap(~kind) + ggtitle("By kind")
ggplot(soil, aes(kind, Cu)) + geom_boxplot() + geom_hline(yintercept = 50)
ggplot(soil) + geom_col(aes(kind, Cu), fill = "tomato")
ggplot(soil, aes(depth, Cu)) + geom_point() + geom_smooth(method = "lm") + geom_abline(slope = 9)
ggsave("two.png")
q <- ggplot(soil, aes(kind, Cu)) + geom_violin() + facet_wrap(~N)
print(q + theme_bw())
xyplot(Cu ~ depth | kind, soil)
soil %>% head() %>% knitr::kable()
skimr::skim(soil)
caret::featurePlot(soil[, c("depth", "N")], soil$Cu)
ggcorrplot::ggcorrplot(cor(soil[, c("Cu", "depth", "N")]), hc.order = TRUE)
gridExtra::grid.arrange(p, p)
qqnorm(soil$Cu); abline(h = 1)
after <- runif(1)
"""


def chains():
    chance = random.Random(3)
    for _ in range(40):
        steps = [step.format(n=chance.randint(1, 3)) for step in chance.sample(STEPS, 4)]
        yield " %>% ".join([chance.choice(["soil", "tidy"]), *steps])


def write_soil(folder):
    rng = np.random.default_rng(0)
    columns = {
        "id": [f"B{n}" for n in range(42)],
        "depth": rng.uniform(1, 9, 42),
        "N": rng.integers(1, 6, 42),
        "wn": np.where(rng.random(42) < 0.1, np.nan, rng.integers(15, 45, 42)),
        "kind": rng.choice(["clay", "Silt", "sand"], 42),
        "Cu": rng.uniform(10, 99, 42).round(3),
    }
    pd.DataFrame(columns).to_csv(folder / "soil.csv", index=False)


def run_translation(script, folder):
    """Gives the translation, and the variables that it leaves."""
    translation = translate(script, Options(folder / "old.R", folder / "new.py"))
    assert [each for each in translation.statements if each.status is Status.UNSUPPORTED] == []
    (folder / "new.py").write_text(translation.source)
    (folder / "out").mkdir()
    before = os.getcwd()  # noqa: PTH109
    os.chdir(folder / "out")
    try:
        found = runpy.run_path(str(folder / "new.py"))
        r.close_device()
    finally:
        os.chdir(before)
    return translation, {each.original: found.get(each.python) for each in translation.variables}


def both(script, folder):
    write_soil(folder)
    return run_r(script.replace("C:/old/", ""), folder), *run_translation(script, folder)


ALL_CASES = [*CASES, *chains()]


@pytest.fixture(scope="module")
def results(r_engine, tmp_path_factory):
    script = HEAD + "\n".join(f"case{n} <- {case}" for n, case in enumerate(ALL_CASES))
    script += "\nsome %<>% filter(N > 1) %>% select(Cu)"
    theirs, _, ours = both(script, tmp_path_factory.mktemp("dplyr"))
    return theirs, ours


@pytest.mark.parametrize(("number", "case"), list(enumerate(ALL_CASES)))
def test_a_chain_gives_rs_value_to_the_bit(results, number, case):
    theirs, ours = results
    assert plain(ours[f"case{number}"]) == plain(theirs[f"case{number}"])


def test_the_assigning_pipe_takes_the_whole_chain(results):
    theirs, ours = results
    assert plain(ours["some"]) == plain(theirs["some"])


@pytest.mark.full
def test_plots_drawn_or_left_out_leave_the_stream_as_r_does(r_engine, tmp_path):
    theirs, translation, ours = both(HEAD + PLOTS, tmp_path)
    assert plain(ours["after"]) == plain(theirs["after"])
    lines = (HEAD + PLOTS).split("\n")
    left_out = {each.line for each in translation.statements if each.status is Status.LEFT_OUT}
    first, last = (lines.index(line) + 1 for line in ("par(mfrow = c(2, 3))", 'ggsave("two.png")'))
    assert left_out.isdisjoint(range(first, last + 1))
    assert last + 1 in left_out
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "Rplots.pdf",
        "one.png",
        "two.png",
    }


def test_a_saved_model_opens_later_in_the_script(tmp_path):
    write_soil(tmp_path)
    script = """soil <- read.csv("soil.csv")
    fit <- train(Cu ~ depth, soil, method = "lm", trControl = trainControl("none"))
    saveRDS(fit, "models/fit.rds"); again <- readRDS("models/fit.rds")
    before <- predict(fit, soil); after <- predict(again, soil)
    hist(after); ggplot(soil, aes(depth, Cu)) + geom_point()"""
    _, ours = run_translation(script, tmp_path)
    assert plain(ours["after"]) == plain(ours["before"])
    assert {path.name for path in (tmp_path / "out").rglob("*.*")} == {"fit.pyref", "Rplots.pdf"}


def test_data_sets_arrive_whole_once_they_are_exported(r_engine, tmp_path):
    script = """library(caret); library(MASS); data(BloodBrain); data("iris")
    mtcars$power <- mtcars$hp / mtcars$wt
    houses <- Boston[1:9, ]; cuts <- ggplot2::diamonds[1:9, "cut"]
    saveRDS(iris[51:60, ], "part.rds"); part <- readRDS("part.rds")
    save(houses, cuts, file = "two.RData"); rm(houses); load("two.RData")
    write.csv(mtcars, "cars.csv"); back <- read.csv("cars.csv", row.names = 1)"""
    needs = translate(script, Options(tmp_path / "old.R", tmp_path / "new.py")).needs
    run_r("\n".join([*(need.split("In R: ")[1] for need in needs), "rm(e); x <- 1"]), tmp_path)
    translation, ours = run_translation(script, tmp_path)
    (tmp_path / "r").mkdir()
    theirs = run_r(script, tmp_path / "r")
    assert (len(needs), translation.needs) == (5, [])
    for name in ("bbbDescr", "logBBB", "iris", "mtcars", "houses", "cuts", "part", "back"):
        assert plain(ours[name]) == plain(theirs[name]), name
