"""caret's methods by kind of model, to point from one that pyref lacks to the nearest it has."""

from collections.abc import Collection

# The methods to suggest, the best first, and the names that they stand in for.
_KINDS = {
    "rf": "ranger Rborist cforest extraTrees qrf RRF RRFglobal rfRules parRF nodeHarvest",
    "treebag rf": "bag treebag logicBag randomGLM",
    "gbm": "blackboost bstTree gbm_h2o bartMachine pre",
    "xgbTree gbm": "xgbDART xgbTree",
    "xgbLinear glmnet lm": "glmboost BstLm xgbLinear",
    "rpart rf": "ctree ctree2 evtree partDSA rpart rpart1SE rpart2 logreg",
    "cubist rpart earth": "M5 M5Rules cubist",
    "earth": "gam bam gamboost gamLoess gamSpline bstSm bagEarth bagEarthGCV gcvEarth ppr",
    "glm lm": "glm glm.nb bayesglm glmStepAIC",
    "lm": "lmStepAIC leapBackward leapForward leapSeq rlm nnls null",
    "lasso glmnet lm": "lars lars2 blasso blassoAveraged relaxo rqlasso rqnc spikeslab lasso",
    "ridge glmnet lm": "bridge foba ridge",
    "glmnet lm": "glmnet_h2o msaenet penalized enet glmnet",
    "pls lm": "kernelpls simpls widekernelpls spls plsRglm pls",
    "pcr lm": "icr superpc pcr",
    "knn": "kknn xyf",
    "nnet": (
        "brnn dnn elm mlp mlpKerasDecay mlpKerasDropout mlpML mlpSGD mlpWeightDecay "
        "mlpWeightDecayML monmlp mxnet mxnetAdam neuralnet pcaNNet qrnn rbf rbfDDA avNNet "
        "ANFIS DENFIS FIR.DM FS.HGD GFS.FR.MOGUL GFS.LT.RS GFS.THRIFT HYFIS SBC WM"
    ),
    "svmLinear": "svmLinear2 svmLinear3 svmLinearWeights gaussprLinear rvmLinear",
    "svmPoly": "gaussprPoly krlsPoly rvmPoly",
    "svmRadial": (
        "svmRadialWeights gaussprRadial krlsRadial rvmRadial "
        "svmBoundrangeString svmExpoString svmSpectrumString"
    ),
}


def nearest_of_kind(name: str, supported: Collection[str]) -> str | None:
    """None if `name` is no method of caret's that is listed here."""
    for suggestions, names in _KINDS.items():
        if name in names.split():
            return next((each for each in suggestions.split() if each in supported), None)
    return None
