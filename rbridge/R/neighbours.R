# caret's knnreg.

fit_knn <- function(formula, training, test, arguments) {
  model <- do.call(caret::knnreg, c(list(formula, data = quote(training)), arguments))
  list(model = model, predicted = stats::predict(model, test))
}

# The method calls knnreg as if caret were attached, which only resampling sees to.
arguments_for_knn <- function(arguments, step) {
  suppressPackageStartupMessages(library(caret))
  arguments
}
