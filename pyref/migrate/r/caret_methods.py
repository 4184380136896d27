"""What each of caret's methods tunes and takes, under R's names.

Importing the registry would take a second, so a test holds this table to it.
"""

from typing import NamedTuple


class Takes(NamedTuple):
    tuned: str
    arguments: str = ""
    """Those that reach the model through the dots of `train`."""
    weights: bool = False


FOREST = "ntree nodesize maxnodes replace sampsize importance nPerm"
EARTH = "nk penalty thresh minspan endspan Adjust.endspan fast.k fast.beta pmethod"
NNET = "linout skip rang maxit MaxNWts abstol reltol"
GLMNET = "nlambda lambda.min.ratio standardize intercept thresh maxit family"
SVM = "epsilon scaled tol"
RPART_CONTROL = "minsplit minbucket cp maxcompete maxsurrogate usesurrogate xval surrogatestyle"
RPART_CONTROL += " maxdepth"
_XGBOOST = "colsample_bylevel colsample_bynode max_bin max_delta_step nthread tree_method"

METHODS = {
    "avNNet": Takes("size decay bag", f"{NNET} repeats", weights=True),
    "cubist": Takes("committees neighbors"),
    "earth": Takes("nprune degree", EARTH),
    "enet": Takes("fraction lambda"),
    "gbm": Takes(
        "n.trees interaction.depth shrinkage n.minobsinnode",
        "bag.fraction distribution",
        weights=True,
    ),
    "glm": Takes("parameter", "family epsilon maxit", weights=True),
    "glmnet": Takes("alpha lambda", GLMNET, weights=True),
    "knn": Takes("k"),
    "lasso": Takes("fraction", "intercept normalize"),
    "lm": Takes("intercept", weights=True),
    "nnet": Takes("size decay", NNET, weights=True),
    "parRF": Takes("mtry", FOREST),
    "pcr": Takes("ncomp", "center scale"),
    "pls": Takes("ncomp", "center scale"),
    "rf": Takes("mtry", FOREST),
    "ridge": Takes("lambda"),
    "rpart": Takes("cp", "cost", weights=True),
    "rpart2": Takes("maxdepth", "cost", weights=True),
    "svmLinear": Takes("C", SVM),
    "svmPoly": Takes("degree scale C", SVM),
    "svmRadial": Takes("sigma C", SVM),
    "svmRadialCost": Takes("C", SVM),
    "svmRadialSigma": Takes("sigma C", SVM),
    "treebag": Takes("parameter", "nbagg ns"),
    "xgbLinear": Takes("nrounds lambda alpha eta", _XGBOOST, weights=True),
    "xgbTree": Takes(
        "nrounds max_depth eta gamma colsample_bytree min_child_weight subsample",
        _XGBOOST,
        weights=True,
    ),
}
