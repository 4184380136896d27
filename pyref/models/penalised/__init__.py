"""Penalised least squares: R's glmnet, and elasticnet's enet."""

from pyref.models.penalised.enet import ENet
from pyref.models.penalised.glmnet import GLMNet

__all__ = ["ENet", "GLMNet"]
