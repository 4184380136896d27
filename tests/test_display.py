import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from pyref.caret import TrainControl, train
from pyref.caret.comparing import resamples
from pyref.caret.display import formatted
from pyref.caret.lists import caret_list
from pyref.caret.plotting import plot_importance, plot_tuning
from pyref.caret.stacks import caret_ensemble
from pyref.core.errors import InputError

FOLDS = TrainControl("cv", number=3)
AWKWARD = r"<b>$\frac$ & _x"


@pytest.fixture
def boosted(soil):
    grid = {"n.trees": [10, 20, 40], "interaction.depth": [1, 2], "shrinkage": [0.1, 0.5]}
    return train(
        "Cu ~ .", soil, "gbm", control=FOLDS, tune_grid=grid | {"n.minobsinnode": 3}, rng=1
    )


@pytest.fixture
def models(soil):
    members = {AWKWARD: {"method": "lm"}, "forest": {"ntree": 10, "tune_length": 1}}
    return caret_list("Cu ~ .", soil, tune_list=members, rng=1)


def page_of(html):
    return ElementTree.fromstring(html.replace("<br>", "\n"))


def chosen_cells(fit):
    (row,) = page_of(fit._repr_html_()).findall(".//tr[@title='Chosen']")
    return [cell.text for cell in row]


def ringed(figure):
    rings = (panel.lines[-1].get_xydata().tolist() for panel in figure.axes)
    return [point for ring in rings for point in ring]


@given(st.lists(st.floats(-1e30, 1e30, allow_subnormal=False), min_size=1, max_size=5))
def test_formatted_numbers_keep_seven_digits(numbers):
    assert list(map(float, formatted(numbers))) == pytest.approx(numbers, rel=5.1e-7, abs=0)


def test_the_notebook_table_marks_the_chosen_row(boosted):
    best = boosted.results.loc[boosted.results["RMSE"].idxmin()]
    shown = best[["shrinkage", "interaction.depth", "n.trees", "RMSE", "Rsquared", "MAE"]]
    assert list(map(float, chosen_cells(boosted))) == pytest.approx(list(shown))
    assert "'n.minobsinnode' was held constant at a value of 3" in boosted._repr_html_().replace(
        "&#x27;", "'"
    )


def test_users_names_stay_text_in_a_notebook(models):
    found, ensemble = resamples(models), caret_ensemble(models, rng=1)
    for shown in models, ensemble, found, found.summary(), found.diff(), found.diff().summary():
        page = page_of(shown._repr_html_())
        assert page.find(".//b") is None
        assert AWKWARD in "".join(page.itertext())
        assert AWKWARD in repr(shown)


def test_parameters_of_any_type_are_printed_and_plotted(soil):
    grid = {"max_features": [1, 1.0, "sqrt", None], "splitter": ["random", "best"]}
    fit = train("Cu ~ .", soil, DecisionTreeRegressor(), control=FOLDS, tune_grid=grid, rng=1)
    best = fit.results["RMSE"].min()
    assert float(chosen_cells(fit)[2]) == pytest.approx(best)
    assert f"splitter = {fit.best_tune['splitter']}." in str(fit)
    figure = plot_tuning(fit)
    assert [y for _, y in ringed(figure)] == [best]
    labels = [label.get_text() for label in figure.axes[0].get_xticklabels()]
    assert labels == ["1", "1.0", "sqrt", "None"]


def test_the_tuning_plot_draws_every_candidate_and_rings_the_chosen(boosted):
    figure = plot_tuning(boosted, "MAE")
    drawn = [y for panel in figure.axes for line in panel.lines[:-1] for y in line.get_ydata()]
    best = boosted.results.loc[boosted.results["RMSE"].idxmin()]
    assert [panel.get_title() for panel in figure.axes] == ["shrinkage = 0.1", "shrinkage = 0.5"]
    assert sorted(drawn) == sorted(boosted.results["MAE"])
    assert ringed(figure) == [[best["n.trees"], best["MAE"]]]


def test_a_random_search_is_plotted_against_each_parameter(soil):
    control = TrainControl("cv", number=3, search="random")
    fit = train("Cu ~ .", soil, "svmRadial", control=control, tune_length=5, rng=1)
    assert [panel.get_xlabel() for panel in plot_tuning(fit).axes] == ["sigma", "C"]


def test_a_fit_with_nothing_tuned_has_no_plot(models):
    with pytest.raises(InputError, match="nothing to plot"):
        plot_tuning(models[AWKWARD])


def test_the_importance_plot_puts_the_largest_on_top(tmp_path):
    figure = plot_importance(pd.Series({"a": 5.0, "b": 100, AWKWARD: 40, "d": 0}), top=3)
    (panel,) = figure.axes
    figure.savefig(tmp_path / "importance.svg")
    assert panel.lines[0].get_xydata().tolist() == [[100, 0], [40, 1], [5, 2]]
    assert panel.yaxis_inverted()
    assert panel.get_yticklabels()[0].get_text() == "b"


@pytest.mark.parametrize(("kind", "centre"), [("box", "Median"), ("dot", "Mean")])
def test_resample_plots_mark_the_centres_and_show_in_a_notebook(kind, centre, models):
    found = resamples(models)
    figure = found.plot(kind, "RMSE")
    marked = [x for line in figure.axes[0].lines for x in line.get_xdata()]
    assert all(pytest.approx(value) in marked for value in found.summary()["RMSE"][centre])
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_matplotlib_is_not_loaded_until_a_plot_is_made():
    program = "import sys, pyref.caret.comparing; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
