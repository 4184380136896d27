# caret's train.

run_train <- function(run, step) {
  view <- model_view(run, step$formula)
  formula <- view$formula
  training <- model_data(formula, view$training)
  test <- model_data(formula, view$test)
  na_action <- na_action_of(step)
  kept <- if (na_action == "omit") stats::complete.cases(training$x, training$y) else TRUE

  method <- if (step$is_twin) refined_method(step$method, step$tolerance) else step$method
  arguments <- c(
    list(method = method, metric = step$metric, trControl = train_control(step$control)),
    if (length(step[["pre_process"]])) list(preProcess = step$pre_process),
    if (!is.null(step[["tune_grid"]])) list(tuneGrid = expand.grid(step$tune_grid)),
    if (!is.null(step[["tune_length"]])) list(tuneLength = step$tune_length),
    if (!is.null(step[["maximize"]])) list(maximize = step$maximize),
    if (!is.null(step[["weights"]])) list(weights = run$training[[step$weights]]),
    if (step$method == "gbm") list(verbose = FALSE),
    r_arguments(step$arguments)
  )
  arguments <- family_function("arguments_for_", step$method, function(arguments, step) arguments)(arguments, step)
  if (is.list(arguments$method) && !is.null(arguments$method$mended)) record(run, "", "note", arguments$method$mended)
  if (step$interface == "formula") {
    on_gaps <- switch(na_action, fail = quote(na.fail), omit = quote(na.omit), pass = quote(na.pass))
    fit <- do.call(caret::train, c(list(formula, data = quote(view$training), na.action = on_gaps), arguments))
    complete <- na_action == "pass" | stats::complete.cases(test$x)
    predicted <- rep(NA_real_, length(test$y))
    predicted[complete] <- stats::predict(fit, view$test[complete, , drop = FALSE], na.action = stats::na.pass)
  } else {
    # train takes na.action with a formula only.
    if (identical(step[["na_action"]], "fail")) stats::na.fail(training$x)
    arguments$weights <- arguments[["weights"]][kept]
    fit <- call_model(caret::train, list(x = training$x[kept, , drop = FALSE], y = training$y[kept]), arguments)
    predicted <- stats::predict(fit, test$x)
  }

  record_train(run, step$name, fit)
  if (step$importance) record_importance(run, step$name, caret::varImp(fit, scale = FALSE), fit)
  record_scores(run, step$name, predicted, view$target_of)
  run$models[[step$name]]$tuning <- as.list(fit$bestTune)
  run$models[[step$name]]$out_of_fold <- out_of_fold(fit, training$y[kept])
}

na_action_of <- function(step) {
  imputes <- any(endsWith(as.character(step[["pre_process"]]), "Impute"))
  if (!is.null(step[["na_action"]])) step$na_action else if (imputes) "pass" else "fail"
}

weighted_summary <- function(data, ...) {
  errors <- as.double(data$pred) - data$obs
  average <- function(values) stats::weighted.mean(values, data$weights, na.rm = TRUE)
  c(wRMSE = sqrt(average(errors^2)), wMAE = average(abs(errors)))
}

record_train <- function(run, step, fit) {
  if (fit$control$method != "none") record_resampling(run, step, fit)
  record_preprocessing(run, step, fit[["preProcess"]])
  record_parts(run, step, "tuning", fit$bestTune)
  record_model(run, step, fit$finalModel)
}

# In the order of the model's columns, with NA for one that it does not list.
record_importance <- function(run, step, found, fit) {
  columns <- if (is.null(fit[["coefnames"]])) colnames(fit$ptype) else fit$coefnames
  # caret can list a name twice, once in quotes with no score, and its filter also scores a column
  # that the formula took away.
  scores <- stats::setNames(found$importance[[1]], rownames(found$importance))
  scores <- scores[order(names(scores) != unquoted(names(scores)))]
  listed <- unquoted(names(scores))
  terms <- fit[["terms"]]
  taken_away <- if (!is.null(terms)) setdiff(all.vars(terms), all.vars(stats::reformulate(labels(terms))))
  others <- sort(scores[!listed %in% c(unquoted(columns), taken_away)], decreasing = TRUE, na.last = TRUE)
  record(run, step, "statistics", c(scores[match(unquoted(columns), listed)], others), "varImp")
}

train_control <- function(control) {
  for (rows in intersect(c("index", "index_out"), names(control))) {
    control[[rows]] <- lapply(control[[rows]], function(positions) as.integer(positions + 1))
  }
  if (length(control[["pre_proc_options"]])) control$pre_proc_options <- r_arguments(control$pre_proc_options)
  if (!is.null(control[["summary_function"]])) control$summary_function <- weighted_summary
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
  by_resample <- utils::head(fit$control$seeds, length(fit$control$index) + fit$control$method %in% c("boot632", "oob"))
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
