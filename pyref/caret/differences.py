"""caret's `diff` of resamples: paired t tests between models."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from pyref.caret.display import Block, MetricTables, Shown, Table, cells, formatted
from pyref.core.errors import require_choice, require_positive

# From the names in R's p.adjust to those in statsmodels.
_ADJUSTMENTS = {
    "bonferroni": "bonferroni",
    "holm": "holm",
    "hochberg": "simes-hochberg",
    "hommel": "hommel",
    "BH": "fdr_bh",
    "fdr": "fdr_bh",
    "BY": "fdr_by",
    "none": None,
}
_DIGITS = 4


@dataclass(frozen=True, repr=False, eq=False)
class Differences(Shown):
    models: list[str]
    difs: dict[str, pd.DataFrame]
    """For each metric, a column such as rf.diff.lm for each pair: the first less the second."""
    statistics: dict[str, pd.DataFrame]
    """For each metric, a row for each pair: its t test, and the adjusted p-value."""
    conf_level: float
    """Of each interval. Bonferroni's adjustment raises it."""
    adjustment: str

    def summary(self) -> MetricTables:
        """For each metric, mean differences above the diagonal and adjusted p-values below."""
        size, tables = len(self.models), {}
        first, second = np.triu_indices(size, 1)
        for metric, tests in self.statistics.items():
            square = np.full((size, size), np.nan)
            square[first, second], square[second, first] = tests["estimate"], tests["p.adjusted"]
            tables[metric] = pd.DataFrame(square, self.models, self.models)
        heading = (
            f"p-value adjustment: {self.adjustment}\n"
            "Upper diagonal: estimates of the difference\n"
            "Lower diagonal: p-value for H0: difference = 0"
        )
        return _Squares(tables, heading)

    def _blocks(self) -> list[Block]:
        heading = (
            f"Models: {', '.join(self.models)}\np-value adjustment: {self.adjustment}\n"
            f"Confidence level of each interval: {self.conf_level:.{_DIGITS}g}"
        )
        tables = self.statistics.items()
        return [heading, *(Table(cells(t, _DIGITS), metric, list(t.index)) for metric, t in tables)]


class _Squares(MetricTables):
    def _table(self, metric: str) -> Table:
        square = self[metric]
        columns = {
            name: ["" if row == name else formatted([x], _DIGITS)[0] for row, x in column.items()]
            for name, column in square.items()
        }
        return Table(columns, metric, list(square.index))


def paired_differences(
    scores: Mapping[str, pd.DataFrame], conf_level: float, adjustment: str
) -> Differences:
    require_choice("adjustment", adjustment, _ADJUSTMENTS)
    conf_level = require_positive("conf_level", conf_level, maximum=1)
    models = list(next(iter(scores.values())))
    pairs = list(combinations(models, 2))
    if adjustment == "bonferroni":
        conf_level = 1 - (1 - conf_level) / len(pairs)
    difs, statistics = {}, {}
    for metric, table in scores.items():
        difs[metric] = pd.DataFrame({f"{a}.diff.{b}": table[a] - table[b] for a, b in pairs})
        tests = t_tests(difs[metric], conf_level)
        statistics[metric] = tests.assign(**{"p.adjusted": _adjusted(tests["p.value"], adjustment)})
    return Differences(models, difs, statistics, conf_level, adjustment)


def t_tests(samples: pd.DataFrame, conf_level: float) -> pd.DataFrame:
    """`t.test` of each column, without its missing values. A constant one has no p-value."""
    means, errors, freedom = samples.mean(), samples.sem(), samples.count() - 1
    t = (means / errors).where(samples.nunique() > 1)
    margins = errors * stdtrit(freedom, (1 + conf_level) / 2)
    return pd.DataFrame(
        {
            "estimate": means,
            "lower": means - margins,
            "upper": means + margins,
            "t": t,
            "df": freedom,
            "p.value": 2 * stdtr(freedom, -t.abs()),
        }
    )


def _adjusted(p_values: pd.Series, adjustment: str) -> pd.Series:
    """As in R, a test with no p-value is not counted."""
    from statsmodels.stats.multitest import multipletests

    known, method = p_values.dropna(), _ADJUSTMENTS[adjustment]
    if method is None or known.empty:
        return p_values
    return pd.Series(multipletests(known, method=method)[1], known.index)
