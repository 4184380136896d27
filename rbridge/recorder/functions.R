# The functions whose calls are recorded.

models <- list(
  caret = "train", stats = "lm", randomForest = "randomForest", gbm = c("gbm", "gbm.fit"),
  earth = "earth", kernlab = "ksvm"
)
predictions <- list(stats = c("predict", "predict.lm"), kernlab = "predict", caret = "predict.train", gbm = "predict.gbm")
plain_functions <- list(caret = c(
  "createDataPartition", "createFolds", "createMultiFolds", "createResample", "groupKFold",
  "postResample", "RMSE", "MAE", "R2"
))

# These model the data too, but cannot be replayed. They are listed, so that none passes unseen.
unknown_functions <- list(
  stats = c("glm", "nls", "loess", "step", "aov", "lm.fit", "smooth.spline", "ppr"),
  MASS = c("rlm", "lm.ridge", "stepAIC", "lda", "qda", "polr", "glm.nb"),
  caret = c(
    "preProcess", "dummyVars", "nearZeroVar", "findCorrelation", "findLinearCombos", "createTimeSlices",
    "resamples", "varImp", "rfe", "sbf", "gafs", "safs", "knnreg", "knn3", "avNNet", "pcaNNet", "bag",
    "bagEarth", "maxDissim"
  ),
  caretEnsemble = c("caretList", "caretEnsemble", "caretStack"),
  randomForest = c("tuneRF", "rfcv", "rfImpute", "grow"), gbm = "gbm.more", kernlab = c("gausspr", "rvm", "sigest"),
  nnet = c("nnet", "multinom"), neuralnet = "neuralnet", RSNNS = "mlp", rpart = c("rpart", "prune"), tree = "tree",
  party = c("ctree", "cforest"), partykit = c("ctree", "cforest"), ranger = "ranger", ipred = "bagging",
  e1071 = c("svm", "tune", "tune.svm", "naiveBayes"), glmnet = c("glmnet", "cv.glmnet"), elasticnet = "enet",
  lars = "lars", pls = c("plsr", "pcr", "mvr"), Cubist = "cubist", mda = "mars", mgcv = c("gam", "bam"), gam = "gam",
  xgboost = c("xgboost", "xgb.train", "xgb.cv"), lightgbm = c("lightgbm", "lgb.train"), FNN = "knn.reg",
  class = "knn", kknn = "kknn", lme4 = c("lmer", "glmer"), nlme = c("lme", "gls"), leaps = "regsubsets",
  quantreg = "rq", boot = c("boot", "cv.glm"), parsnip = c("fit", "fit_xy"), tune = c("tune_grid", "fit_resamples")
)

observe_functions <- function() {
  observe <- function(functions, ...) {
    for (package in names(functions)) replace_for_script(package, functions[[package]], observer(...))
  }
  observe(models, begin_model, finish_call)
  observe(predictions, begin_plain_call, finish_prediction)
  observe(plain_functions, begin_plain_call, finish_call)
  observe(unknown_functions, begin_unknown_call)
  replace_everywhere("stats", "model.frame", function(original, name) {
    with_prelude(original, bquote(on.exit(.(on_model_frame)(returnValue()))))
  })
  replace_everywhere("caret", "check_dims", function(original, name) {
    with_prelude(original, bquote(.(on_train_checks)(parent.frame())))
  })
}
