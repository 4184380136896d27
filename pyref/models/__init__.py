"""R's and MATLAB's models as scikit-learn estimators."""

from pyref.models.boosting import GBM
from pyref.models.cubist import Cubist
from pyref.models.earth import Earth
from pyref.models.forest import RandomForest
from pyref.models.glm import GLM
from pyref.models.ksvm import KSVM, sigest
from pyref.models.linear import LinearModel
from pyref.models.neighbours import KNN
from pyref.models.network import FitNet, train_restarts
from pyref.models.nnet import AvNNet, NNet
from pyref.models.penalised import ENet, GLMNet
from pyref.models.projections import PCR, PLS
from pyref.models.rpart import BaggedTrees, RPart
from pyref.models.stacking import WeightedStack
from pyref.models.svr import SVR, svr_path
from pyref.models.symbolic import GeneticProgram
from pyref.models.xgboost import XGBoost

__all__ = [
    "GBM",
    "GLM",
    "KNN",
    "KSVM",
    "PCR",
    "PLS",
    "SVR",
    "AvNNet",
    "BaggedTrees",
    "Cubist",
    "ENet",
    "Earth",
    "FitNet",
    "GLMNet",
    "GeneticProgram",
    "LinearModel",
    "NNet",
    "RPart",
    "RandomForest",
    "WeightedStack",
    "XGBoost",
    "sigest",
    "svr_path",
    "train_restarts",
]
