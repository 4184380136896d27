"""The steps that shift and stretch each column: center, scale and range."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.statistics import means, variances
from pyref.caret.preprocessing.transform import Numbers, Transform
from pyref.core.arrays import Floats

_CONSTANT = "These columns do not vary, and are not rescaled"


@dataclass(frozen=True, eq=False)
class Center(Transform):
    means: Floats

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "Center":
        return cls(numbers.positions, numbers.names, means(numbers.values))

    @property
    def learned(self) -> dict[str, pd.Series]:
        return {"mean": pd.Series(self.means, self.names)}

    def changed(self, block: Floats) -> Floats:
        return np.subtract(block, self.means, out=block)


@dataclass(frozen=True, eq=False)
class Scale(Transform):
    spreads: Floats

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "Scale":
        spreads = np.sqrt(variances(numbers.values))
        numbers.warn(~(spreads > 0), _CONSTANT)
        return cls(numbers.positions, numbers.names, np.where(spreads > 0, spreads, 1.0))

    @property
    def learned(self) -> dict[str, pd.Series]:
        return {"std": pd.Series(self.spreads, self.names)}

    def changed(self, block: Floats) -> Floats:
        return np.divide(block, self.spreads, out=block)


@dataclass(frozen=True, eq=False)
class Range(Transform):
    low: Floats
    high: Floats
    lower: float
    upper: float

    @classmethod
    def learn(cls, numbers: Numbers, options: Options) -> "Range":
        # R's min and max of no values are Inf and -Inf.
        low = np.fmin.reduce(numbers.values, axis=1, initial=np.inf)
        high = np.fmax.reduce(numbers.values, axis=1, initial=-np.inf)
        varies, (lower, upper) = low != high, options.range_bounds
        numbers.warn(~varies, _CONSTANT)
        positions, names = numbers.positions[varies], numbers.named(varies)
        return cls(positions, names, low[varies], high[varies], lower, upper)

    @property
    def learned(self) -> dict[str, pd.DataFrame]:
        return {"ranges": pd.DataFrame({"min": self.low, "max": self.high}, self.names)}

    def changed(self, block: Floats) -> Floats:
        stretch = (self.high - self.low) / (self.upper - self.lower)
        return (block - self.low) / stretch + self.lower
