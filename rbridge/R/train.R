# caret's train.

run_train <- function(run, step) {
  view <- model_view(run, step$formula)
  formula <- view$formula
  training <- model_data(formula, view$training)
  test <- model_data(formula, view$test)

  method <- if (step$is_twin) refined_method(step$method, step$tolerance) else step$method
  arguments <- c(
    list(method = method, metric = step$metric, trControl = train_control(step$control)),
    if (length(step[["pre_process"]])) list(preProcess = step$pre_process),
    if (!is.null(step[["tune_grid"]])) list(tuneGrid = expand.grid(step$tune_grid)),
    if (!is.null(step[["tune_length"]])) list(tuneLength = step$tune_length),
    if (!is.null(step[["weights"]])) list(weights = run$training[[step$weights]]),
    if (step$method == "gbm") list(verbose = FALSE),
    r_arguments(step$arguments)
  )
  arguments <- family_function("arguments_for_", step$method, function(arguments, step) arguments)(arguments, step)
  if (step$interface == "formula") {
    fit <- do.call(caret::train, c(list(formula, data = quote(view$training)), arguments))
    complete <- stats::complete.cases(test$x)
    predicted <- rep(NA_real_, length(test$y))
    predicted[complete] <- stats::predict(fit, view$test[complete, , drop = FALSE])
  } else {
    fit <- call_model(caret::train, training, arguments)
    predicted <- stats::predict(fit, test$x)
  }

  record_train(run, step$name, fit)
  if (step$importance) record_importance(run, step$name, caret::varImp(fit, scale = FALSE), fit)
  record_scores(run, step$name, predicted, view$target_of)
  run$models[[step$name]]$tuning <- as.list(fit$bestTune)
  run$models[[step$name]]$out_of_fold <- out_of_fold(fit, training$y)
}

record_train <- function(run, step, fit) {
  if (fit$control$method != "none") record_resampling(run, step, fit)
  record_preprocessing(run, step, fit[["preProcess"]])
  record_parts(run, step, "tuning", fit$bestTune)
  record_model(run, step, fit$finalModel)
}

# In the order of the model's columns, with NA for one that it does not list.
record_importance <- function(run, step, found, fit) {
  unquoted <- function(names) gsub("[`\\]", "", names)
  columns <- if (is.null(fit[["coefnames"]])) colnames(fit$ptype) else fit$coefnames
  listed <- unquoted(rownames(found$importance))
  scores <- found$importance[[1]]
  record(run, step, "statistics", c(scores[match(unquoted(columns), listed)], scores[!listed %in% unquoted(columns)]), "varImp")
}

train_control <- function(control) {
  for (rows in intersect(c("index", "index_out"), names(control))) {
    control[[rows]] <- lapply(control[[rows]], function(positions) as.integer(positions + 1))
  }
  if (length(control[["pre_proc_options"]])) control$pre_proc_options <- r_arguments(control$pre_proc_options)
  do.call(caret::trainControl, r_arguments(control))
}

record_resampling <- function(run, step, fit) {
  parameters <- names(fit$bestTune)
  metrics <- setdiff(names(fit$results), parameters)
  if (fit$control$method != "oob") {
    record_folds(run, step, fit$control$index)
    record(run, step, "folds", unlist(fit$control$indexOut, use.names = FALSE) - 1, "held out")
  }
  record(run, step, "grid", names(fit$results), "columns")
  record_parts(run, step, "grid", fit$results[parameters])
  by_resample <- utils::head(fit$control$seeds, max(1, length(fit$control$index)))
  record(run, step, "seeds", unlist(by_resample))

  in_order <- function(table) {
    resample <- match(table$Resample, names(fit$control$index))
    keys <- c(as.list(table[intersect(parameters, names(table))]), list(resample, table$rowIndex))
    table[do.call(order, unname(keys[lengths(keys) > 0])), ]
  }
  # A failed fit makes caret turn the whole column into text.
  if (!is.null(fit$pred)) record(run, step, "held out", as.double(in_order(fit$pred)$pred))
  if (!is.null(fit$resample)) record_parts(run, step, "resample", in_order(fit$resample)[fit$perfNames])
  record_parts(run, step, "results", fit$results[metrics])
}

out_of_fold <- function(fit, y) {
  if (!is.null(fit$pred)) {
    row <- factor(fit$pred$rowIndex, seq_along(y))
    list(predicted = as.double(tapply(as.double(fit$pred$pred), row, mean)), observed = y)
  }
}
