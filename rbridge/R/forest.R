# parRF as it runs with no parallel back end. With one, its trees depend on the number of workers.

arguments_for_parRF <- function(arguments, step) {
  cores <- foreach::getDoParWorkers()
  if (cores > 1) {
    arguments$method <- caret::getModelInfo("parRF", regex = FALSE)[[1]]
    carets_fit <- arguments$method$fit
    arguments$method$fit <- function(...) {
      use_cores(1)
      on.exit(use_cores(cores))
      carets_fit(...)
    }
  }
  arguments
}
