# caret's xgbTree and xgbLinear on current xgboost. This file stands alone, so that it can be sourced.

# caret's model list for `name`. If it had to be mended, its element `mended` says how.
working_method <- function(name) {
  method <- caret::getModelInfo(name, regex = FALSE)[[1]]
  if (!name %in% c("xgbTree", "xgbLinear") || has_old_boosters()) {
    return(method)
  }
  carets <- method
  # A saved model loses the bare pointer, but keeps the booster.
  revived <- function(model) {
    model$ptr <- model$booster$ptr
    model
  }

  # caret adds fields to a model, which a booster no longer allows. xgboost reads only `ptr`.
  method$fit <- function(...) {
    booster <- carets$fit(...)
    structure(list(ptr = booster$ptr, booster = booster), class = class(booster))
  }
  # caret asks for fewer rounds with `ntreelimit`, which is gone.
  method$predict <- function(modelFit, newdata, submodels = NULL) {
    predict_from <- function(booster) {
      modelFit$ptr <- booster$ptr
      carets$predict(modelFit, newdata)
    }
    whole <- predict_from(modelFit$booster)
    if (is.null(submodels)) {
      return(whole)
    }
    c(list(whole), lapply(submodels$nrounds, function(n) predict_from(modelFit$booster[seq_len(n)])))
  }
  method$varImp <- function(object, ...) carets$varImp(revived(object), ...)
  method$mended <- paste0(
    "caret's own ", name, " fails on xgboost ", utils::packageVersion("xgboost"),
    ", so pyref supplied one with the same grids and fits."
  )
  method
}

has_old_boosters <- function() {
  "ntreelimit" %in% names(formals(utils::getS3method("predict", "xgb.Booster", envir = asNamespace("xgboost"))))
}

arguments_for_xgbTree <- function(arguments, step) {
  arguments$method <- working_method(step$method)
  with_one_thread(arguments)
}

arguments_for_xgbLinear <- arguments_for_xgbTree

with_one_thread <- function(arguments) {
  if (is.null(arguments[["nthread"]])) arguments$nthread <- 1
  arguments
}

fit_xgbTree <- function(formula, training, test, arguments) {
  frame <- function(table) stats::model.frame(formula, table, na.action = stats::na.pass)
  numbers <- function(table) stats::model.matrix(formula, frame(table))[, -1, drop = FALSE]
  data <- xgboost::xgb.DMatrix(numbers(training), label = stats::model.response(frame(training)))
  parameters <- with_one_thread(arguments[names(arguments) != "nrounds"])
  nrounds <- if (is.null(arguments[["nrounds"]])) 100 else arguments$nrounds
  model <- xgboost::xgb.train(parameters, data, nrounds)
  list(model = model, predicted = stats::predict(model, xgboost::xgb.DMatrix(numbers(test))))
}

describe_xgb.Booster <- function(model) {
  booster <- if (is.null(model[["booster"]])) model else model$booster
  saved <- jsonlite::fromJSON(rawToChar(xgboost::xgb.save.raw(booster, "json")))
  trees <- saved$learner$gradient_booster$model$trees
  fields <- c("left_children", "split_indices", "split_conditions", "default_left")
  list(splits = lapply(trees[fields], function(nodes) as.double(unlist(nodes))))
}

# The names under which pyref takes a script's arguments.
script_arguments_for_xgbTree <- function(arguments) {
  is_penalty <- names(arguments) %in% c("lambda", "alpha")
  names(arguments)[is_penalty] <- paste0("reg_", names(arguments)[is_penalty])
  arguments
}
