# caretEnsemble's lists and stacks, and caret's resamples. A member's parts are named as in rf~RMSE.

record_under <- function(run, step, quantity, prefix, parts) {
  record_parts(run, step, quantity, stats::setNames(as.list(parts), paste0(prefix, "~", names(parts))))
}

# caretList strips each member's folds and parts of its model. The predictions stand for both.
record_caretList <- function(run, step, object) {
  record(run, step, "grid", names(object), "members")
  for (name in names(object)) {
    fit <- object[[name]]
    parameters <- names(fit$bestTune)
    record_under(run, step, "grid", name, fit$results[parameters])
    record_under(run, step, "seeds", name, list(seeds = unlist(utils::head(fit$control$seeds, -1))))
    record_under(run, step, "results", name, fit$results[setdiff(names(fit$results), parameters)])
    record_under(run, step, "tuning", name, fit$bestTune)
    record_under(run, step, "held out", name, list(rows = fit$pred$rowIndex - 1, pred = fit$pred$pred))
  }
}

# The inputs of the model on top agree only to rounding, and so must what it reads off them.
record_caretStack <- function(run, step, object) {
  on_top <- list2env(list(records = list()))
  record_train(on_top, step, object$ens_model)
  record(run, step, "grid", names(object$models), "members")
  for (entry in on_top$records) {
    quantity <- entry[[1]][2]
    part <- entry[[1]][3]
    if (quantity %in% c("grid", "tuning", "kernel", "splits")) {
      record(run, step, "statistics", entry[[2]], paste0(quantity, "~", part))
    } else {
      record(run, step, quantity, entry[[2]], part)
    }
  }
}

describe_greedyMSE <- function(model) {
  list(shares = list(weights = c(model$model_weights)), coefficients = list(RMSE = model$RMSE))
}

record_resamples <- function(run, step, object) {
  record(run, step, "folds", object$values$Resample, "names")
  record(run, step, "grid", names(object$values), "columns")
  scores_of <- function(metric) unlist(object$values[paste0(object$models, "~", metric)])
  record_under(run, step, "statistics", "values", Map(scores_of, object$metrics))
  record_under(run, step, "statistics", "summary", lapply(summary(object)$statistics, c))
}

record_diff.resamples <- function(run, step, object) {
  record(run, step, "grid", colnames(object$difs[[1]]), "pairs")
  record(run, step, "shares", object$confLevel, "confLevel")
  printed <- summary(object, digits = 15)$table
  for (metric in object$metric) {
    each <- function(field) unlist(lapply(object$statistics[[metric]], `[[`, field), use.names = FALSE)
    # Only the summary's text holds the adjusted p-values, and it writes the least as "< 2.2e-16".
    adjusted <- as.double(sub("<", "", printed[[metric]][lower.tri(printed[[metric]])]))
    record_under(run, step, "statistics", metric, list(
      differences = c(object$difs[[metric]]), estimate = each("estimate"), interval = each("conf.int"), t = each("statistic")
    ))
    record_under(run, step, "shares", metric, list(p.value = each("p.value"), p.adjusted = adjusted))
  }
}
