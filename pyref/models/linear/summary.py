"""R's `summary.lm`, with the inference done by statsmodels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.errors import InputError

_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}


@dataclass(frozen=True, repr=False)
class LinearSummary:
    """The parts of R's summary under its names. Printing it gives R's table."""

    coefficients: pd.DataFrame
    """`Estimate`, `Std. Error`, `t value` and `Pr(>|t|)`, without the aliased columns."""
    aliased: list[str]
    sigma: float
    df_model: int
    df_residual: int
    r_squared: float
    adj_r_squared: float
    fstatistic: float
    p_value: float

    @classmethod
    def of(
        cls, x: Floats, y: Floats, weights: Floats, estimates: pd.Series, has_intercept: bool
    ) -> "LinearSummary":
        # statsmodels takes most of a second to import, and tuning never needs it.
        from statsmodels.regression.linear_model import WLS

        kept = estimates.notna().to_numpy()
        if not 0 < kept.sum() < len(y):
            raise InputError(
                f"A summary needs more rows than coefficients: there are {len(y)} and {kept.sum()}."
            )
        # Columns of equal length keep statsmodels from judging the rank differently.
        lengths = np.linalg.norm(x[:, kept] * np.sqrt(weights)[:, None], axis=0)
        fit = WLS(y, x[:, kept] / lengths, weights, hasconst=has_intercept).fit(method="qr")
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
            table = {
                "Estimate": estimates[kept],
                "Std. Error": fit.bse / lengths,
                "t value": fit.tvalues,
                "Pr(>|t|)": fit.pvalues,
            }
            return cls(
                coefficients=pd.DataFrame(table),
                aliased=list(estimates.index[~kept]),
                sigma=float(np.sqrt(fit.scale)),
                df_model=int(fit.df_model),
                df_residual=int(fit.df_resid),
                r_squared=float(fit.rsquared),
                adj_r_squared=float(fit.rsquared_adj),
                fstatistic=float(fit.fvalue),
                p_value=float(fit.f_pvalue),
            )

    def __repr__(self) -> str:
        stars = [
            next((mark for limit, mark in _STARS.items() if p < limit), "").ljust(3)
            for p in self.coefficients["Pr(>|t|)"]
        ]
        table = self.coefficients.assign(**{"": stars}).to_string(float_format="{:.4g}".format)
        aliased = f" (not defined because of singularities: {', '.join(self.aliased)})"
        return (
            f"Coefficients:{aliased if self.aliased else ''}\n{table}\n\n"
            f"Residual standard error: {self.sigma:.4g} on {self.df_residual} degrees of freedom\n"
            f"Multiple R-squared: {self.r_squared:.4g}, "
            f"Adjusted R-squared: {self.adj_r_squared:.4g}\n"
            f"F-statistic: {self.fstatistic:.4g} on {self.df_model} and {self.df_residual} DF, "
            f"p-value: {self.p_value:.4g}"
        )
