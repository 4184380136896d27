# caret's preProcess.

# Takes what preProcess returned, or NULL.
record_preprocessing <- function(run, step, preprocessor) {
  learned <- lapply(unclass(preprocessor)[c("mean", "std", "ranges")], as.double)
  record_parts(run, step, "preprocessing", learned[lengths(learned) > 0])
}
