# caret's varImp calls relative.influence as if gbm were attached.
arguments_for_gbm <- function(arguments, step) {
  if (step$importance) suppressPackageStartupMessages(library(gbm))
  arguments
}
