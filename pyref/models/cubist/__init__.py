"""R's Cubist 0.6, through Quinlan's program as the cubist package builds it."""

from pyref.models.cubist.estimator import Cubist

__all__ = ["Cubist"]
