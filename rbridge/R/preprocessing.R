# caret's preProcess.

# Takes what preProcess returned, or NULL.
record_preprocessing <- function(run, step, preprocessor) {
  parts <- unclass(preprocessor)
  learned <- parts[c("yj", "mean", "std", "ranges", "median")]
  learned$bc <- lapply(parts[["bc"]], `[[`, "lambda")
  if (!is.null(parts[["rotation"]])) learned$rotation <- t(parts$rotation)
  learned <- lapply(learned, as.double)
  learned$names <- with_own_names(unquoted(parts$method[["remove"]]), run$stand_ins)
  record_parts(run, step, "preprocessing", learned[lengths(learned) > 0])
}
