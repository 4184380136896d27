"""caret's `varImp`."""

from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.filters import filter_var_imp, scores_alone
from pyref.caret.result import TrainResult
from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Column, Design
from pyref.core.errors import InputError
from pyref.core.expressions import Variable
from pyref.core.inputs import as_table


def var_imp(
    fit: TrainResult,
    *,
    scale: bool = True,
    use_model: bool = True,
    nonpara: bool = True,
    data: Any = None,
    sort: bool = True,
) -> pd.Series:
    """Each predictor's importance, the largest first.

    Parameters
    ----------
    scale : spread the scores from 0 to 100. As in caret, they are NaN if all are equal.
    use_model : use the method's own measure, if it has one. Otherwise `filter_var_imp` scores
        the table's own columns, before any formula or preprocessing changed them.
    nonpara : passed to `filter_var_imp`.
    data : the training table. The filter needs it if a formula changed a column or omitted rows.
    sort : if false, keep the order of the measure itself.
    """
    measure = fit.record.importance if use_model else None
    scores = measure(fit.final_model) if measure else _filtered(fit, nonpara, data)
    if scale:
        scores = scores - scores.min()
        scores = scores / scores.max() * 100
    scores = scores.rename("Overall")
    return scores.sort_values(ascending=False, kind="stable") if sort else scores


def _filtered(fit: TrainResult, nonpara: bool, data: Any) -> pd.Series:
    formula = fit.encoder.formula
    if formula is None:
        return scores_alone(fit.design, fit.target, nonpara=nonpara)
    if data is None:
        if len(fit.omitted):
            raise _needs_data("the rows that were omitted")
        for variable in (formula.response, *formula.variables):
            if variable.sources != [variable.name]:
                raise _needs_data(f"the columns behind {variable.name}")
        values = [_unexpanded(column, fit.design) for column in fit.encoder.columns]
        design = Design(np.column_stack(values), fit.encoder.columns)
        return scores_alone(design, fit.target, nonpara=nonpara)

    table, (outcome, *others) = as_table(data), formula.response.sources
    if others:
        raise InputError(f"The filter needs a response from one column: {formula.response.name}.")
    names = [name for variable in formula.variables for name in variable.sources]
    x = {name: Variable.column(name).evaluate(table) for name in names if name != outcome}
    return filter_var_imp(x, Variable.column(outcome).evaluate(table), nonpara=nonpara)


def _unexpanded(column: Column, design: Design) -> Floats:
    """A variable's values, read back from its main effect."""
    codes = np.arange(1, len(column.levels) + 1, dtype=np.float64)[:, None]
    coding = model_matrix(Design(codes, (column,)), None, intercept=True)
    if any(design.names.count(name) != 1 for name in coding.names):
        raise _needs_data(f"the column {column.name!r}")
    values = design.values[:, [design.names.index(name) for name in coding.names]]
    if not column.levels:
        return values[:, 0]
    code_of = {row.tobytes(): code for code, row in enumerate(coding.values, start=1)}
    return np.array([code_of.get(row.tobytes(), np.nan) for row in values])


def _needs_data(part: str) -> InputError:
    return InputError(
        f"caret's filter scores the table as it was given, and the fit does not hold {part}. "
        "Pass the training table as data=."
    )
