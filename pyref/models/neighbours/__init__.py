"""Nearest neighbours: an exact search, and caret's regression on it."""

from pyref.models.neighbours.estimator import KNN
from pyref.models.neighbours.search import Neighbours, nearest

__all__ = ["KNN", "Neighbours", "nearest"]
