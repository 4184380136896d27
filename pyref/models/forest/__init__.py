"""R's randomForest 4.7, for regression."""

from pyref.models.forest.estimator import RandomForest, ReseededForest

__all__ = ["RandomForest", "ReseededForest"]
