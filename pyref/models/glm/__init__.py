"""R's glm."""

from pyref.models.glm.estimator import GLM

__all__ = ["GLM"]
