"""R's `rpart` for regression, and ipred's bagging of it."""

from pyref.models.rpart.bagging import BaggedTrees
from pyref.models.rpart.estimator import RPart

__all__ = ["BaggedTrees", "RPart"]
