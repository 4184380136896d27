# R's side of methods.py: Rscript methods.R METHOD FOLDER JOBS_AS_JSON

given <- commandArgs(trailingOnly = TRUE)
method <- given[1]
jobs <- jsonlite::fromJSON(given[3])
source("rbridge/R/xgboost.R")
source("rbridge/R/cubist.R")
suppressMessages(library(caret))

tune <- function(n_rows, folds, tune_length = 3, tune_grid = NULL, ...) {
  values <- readBin(file.path(given[2], paste0(n_rows, ".bin")), "double", 9 * n_rows)
  table <- setNames(as.data.frame(matrix(values, n_rows, byrow = TRUE)), c(paste0("x", 0:7), "y"))
  quiet <- switch(method, gbm = list(verbose = FALSE), nnet = , avNNet = list(trace = FALSE))
  arguments <- c(quiet, list(
    y ~ ., data = table, method = switch(method, cubist = repeatable_cubist(), xgbTree = , xgbLinear = working_method(method), method),
    tuneLength = tune_length, tuneGrid = if (length(tune_grid)) expand.grid(tune_grid),
    trControl = trainControl("cv", folds), ...
  ))
  set.seed(1)
  seconds <- system.time(fit <- suppressWarnings(do.call(train, arguments)))[["elapsed"]]
  c(seconds, sort(fit$results$RMSE, na.last = TRUE))
}

invisible(do.call(tune, c(n_rows = 200, modifyList(jobs[["200"]], list(folds = 2)))))
for (n_rows in names(jobs)) {
  outcome <- do.call(tune, c(n_rows = as.integer(n_rows), jobs[[n_rows]]))
  writeLines(sub("NA", "nan", sprintf("%.17g", outcome)), file.path(given[2], paste0("r-", n_rows, ".txt")))
}
