# The functions whose calls are recorded.

models <- list(
  caret = "train", stats = "lm", randomForest = "randomForest", gbm = c("gbm", "gbm.fit"),
  earth = "earth", kernlab = "ksvm", caretEnsemble = "caretList"
)
uses <- list(
  stats = c("predict", "predict.lm"), kernlab = "predict", caret = c("predict.train", "varImp"), gbm = "predict.gbm",
  caretEnsemble = c("caretStack", "caretEnsemble")
)
plain_functions <- list(caret = c(
  "createDataPartition", "createFolds", "createMultiFolds", "createResample", "groupKFold", "createTimeSlices",
  "preProcess", "dummyVars", "nearZeroVar", "findCorrelation", "findLinearCombos",
  "postResample", "RMSE", "MAE", "R2", "resamples"
))

# These model the data too, but cannot be replayed. They are listed, so that none passes unseen.
unknown_functions <- list(
  stats = c("glm", "nls", "loess", "step", "aov", "lm.fit", "smooth.spline", "ppr"),
  MASS = c("rlm", "lm.ridge", "stepAIC", "lda", "qda", "polr", "glm.nb"),
  caret = c("rfe", "sbf", "gafs", "safs", "knnreg", "knn3", "avNNet", "pcaNNet", "bag", "bagEarth", "maxDissim"),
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
  observe(uses, begin_plain_call, finish_use)
  observe(plain_functions, begin_plain_call, finish_call)
  observe(unknown_functions, begin_unknown_call)
  setHook(packageEvent("caret", "onLoad"), function(...) {
    observed <- observer(begin_plain_call, finish_use)(asNamespace("caret")$diff.resamples, "diff")
    registerS3method("diff", "resamples", observed, asNamespace("caret"))
  })
  replace_everywhere("stats", "model.frame", function(original, name) {
    with_prelude(original, bquote(on.exit(.(on_model_frame)(returnValue()))))
  })
  replace_everywhere("caret", "check_dims", function(original, name) {
    with_prelude(original, bquote(.(on_train_checks)(parent.frame())))
  })
}

# train is handed working methods in place of those that fail, or that do not repeat themselves.
mend_methods <- function() {
  mending <- new.env(parent = baseenv())
  for (file in c("xgboost.R", "cubist.R")) sys.source(file.path(dirname(setting("RECORDER")), "R", file), mending)
  replace_everywhere("caret", "getModelInfo", function(original, name) {
    function(model = NULL, regex = TRUE, ...) {
      found <- original(model, regex, ...)
      is_there <- function() all(nzchar(vapply(found[[1]]$library, function(name) system.file(package = name), "")))
      if (!regex && isTRUE(model %in% c("xgbTree", "xgbLinear", "cubist")) && is.null(top$is_mending) && is_there()) {
        top$is_mending <- TRUE
        on.exit(top$is_mending <- NULL)
        found[[1]] <- if (model == "cubist") mending$repeatable_cubist() else mending$working_method(model)
        if (!is.null(found[[1]]$mended)) note(found[[1]]$mended)
      }
      found
    }
  })
}
