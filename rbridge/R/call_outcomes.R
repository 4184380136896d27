# What a recorded call returned, as records. `level` holds the call, its inputs and its model's level.

record_stream <- function(run, step, level) {
  if (!is.null(level$call[["stream_after"]])) record(run, step, "stream", as.double(level$call$stream_after))
}

record_spread <- function(run, step, level) {
  while (is.null(level$inputs[["y"]])) level <- level$parent
  record(run, step, "spread", stats::sd(level$inputs$y))
}

outcome_of_model <- function(run, step, model, level) {
  inputs <- level$inputs
  record_fit <- function(step, model) {
    record_spread(run, step, level)
    if (inherits(model, "train")) record_train(run, step, model) else record_model(run, step, model)
  }
  record(run, step, "table", unlist(lapply(c(inputs$x, list(inputs$y)), as.double), use.names = FALSE))
  record_fit(step, model)
  record_stream(run, step, level)
  if (is_kernlab(model)) {
    level$twin <- tight_twin(level$call, inputs)
    record_fit(paste(step, "(tight)"), level$twin)
    record_tolerances(run, step, inputs)
  }
}

outcome_of_predict <- function(run, step, predicted, level) {
  if (level$call$kind %in% c("preProcess", "dummyVars")) {
    return(record_table(run, step, predicted))
  }
  model <- level$parent
  rows <- if (is.null(level$inputs$newdata)) model$inputs[["x"]] else level$inputs$newdata
  record_spread(run, step, level)
  record(run, step, "prediction", by_row(predicted, rows))
  if (!is.null(model$twin)) {
    record_spread(run, "predict (tight)", level)
    record(run, "predict (tight)", "prediction", predict_by_twin(model$twin, model$inputs, level$inputs))
    record_tolerances(run, step, model$inputs)
  }
}

# R drops incomplete rows from some predictions, and pads others with rows that the fit left out.
by_row <- function(predicted, x) {
  predicted <- c(as.matrix(predicted))
  if (is.null(x) || length(predicted) %% nrow(x) == 0) {
    return(predicted)
  }
  complete <- stats::complete.cases(x)
  known <- predicted[!is.na(predicted)]
  if (length(known) == sum(complete)) replace(rep(NA_real_, nrow(x)), complete, known) else predicted
}

outcome_of_varImp <- function(run, step, found, level) record_importance(run, step, found, level$parent$call$result)

outcome_of_createFolds <- function(run, step, rows, level) {
  if (is.matrix(rows)) rows <- lapply(asplit(rows, 2), c)
  if (!is.list(rows)) {
    record(run, step, "folds", match(rows, sort(unique(rows))), "fold of each row")
  } else if (step == "createDataPartition") {
    record(run, step, "rows", unlist(rows, use.names = FALSE) - 1)
  } else {
    record_folds(run, step, rows)
  }
  record_stream(run, step, level)
}

outcome_of_createDataPartition <- outcome_of_createMultiFolds <- outcome_of_createFolds
outcome_of_createResample <- outcome_of_groupKFold <- outcome_of_createFolds

outcome_of_createTimeSlices <- function(run, step, slices, level) record_folds(run, step, c(slices$train, slices$test))

outcome_of_postResample <- function(run, step, scores, level) {
  record(run, step, "spread", stats::sd(c(level$inputs$arguments$obs, recursive = TRUE), na.rm = TRUE))
  scores <- as.list(scores)
  if (step != "postResample") names(scores) <- sub("R2", "Rsquared", step)
  record_parts(run, step, "metric", scores)
}

outcome_of_RMSE <- outcome_of_MAE <- outcome_of_R2 <- outcome_of_postResample

record_table <- function(run, step, table) {
  table <- as.data.frame(table)
  numbers <- Filter(function(column) is.numeric(column) || is.logical(column), as.list(table))
  names(numbers) <- sprintf("column %d", seq_along(numbers))
  record_parts(run, step, "preprocessing", c(list(names = names(table)), lapply(numbers, as.double)))
}

outcome_of_preProcess <- function(run, step, learned, level) {
  record_preprocessing(run, step, learned)
  record(run, step, "preprocessing", length(learned$method$remove), "removed")
}

outcome_of_dummyVars <- function(run, step, learned, level) {
  if (!"caret" %in% .packages()) attachNamespace("caret") # predict looks there for its contrasts
  record(run, step, "preprocessing", colnames(stats::predict(learned, level$inputs$arguments$data)), "names")
}

outcome_of_nearZeroVar <- function(run, step, found, level) {
  if (is.data.frame(found)) {
    return(record_table(run, step, found))
  }
  record(run, step, "preprocessing", if (is.character(found)) found else as.double(found) - 1, "columns")
}

outcome_of_findCorrelation <- outcome_of_nearZeroVar

outcome_of_findLinearCombos <- function(run, step, found, level) {
  positions <- list(combos = unlist(found$linearCombos), columns = found$remove)
  record_parts(run, step, "preprocessing", lapply(positions, function(columns) as.double(columns) - 1))
}

outcome_of_caretList <- function(run, step, object, level) {
  (if (step == "caretList") record_caretList else record_caretStack)(run, step, object)
  record_spread(run, step, level)
  record_stream(run, step, level)
}

outcome_of_caretStack <- outcome_of_caretEnsemble <- outcome_of_caretList

outcome_of_resamples <- function(run, step, object, level) record_resamples(run, step, object)

outcome_of_diff <- function(run, step, object, level) record_diff.resamples(run, step, object)
