# Cubist, made repeatable. This file stands alone, so that it can be sourced.

# Cubist estimates the reach of its neighbours, `maxd`, with a private generator that `set.seed`
# does not touch. This puts it back to where a new R session has it: a model that claims to be
# sampled restarts the generator and skips `init` + 1000 draws, and with no cases no more follow.
rewind_cubist <- function() {
  loadNamespace("Cubist")
  model <- paste0(
    'prec="0" globalmean="0" extrap="0" insts="0" ceiling="0" floor="0"\n',
    'att="y" mean="0" sd="1" min="0" max="0"\nsample="0.5" init="-1000"\nentries="1"\nrules="0"\n'
  )
  .C("predictions", "", "y.\ny: continuous.\n", "", model, double(1), character(1), PACKAGE = "Cubist")
  invisible()
}

# caret's model list, in which every fit is as the first of a session.
repeatable_cubist <- function() {
  method <- caret::getModelInfo("cubist", regex = FALSE)[[1]]
  carets_fit <- method$fit
  method$fit <- function(...) {
    rewind_cubist()
    carets_fit(...)
  }
  method$mended <- "Cubist's neighbours depend on the fits that came before, so pyref rewound its generator for each fit."
  method
}

cubist_controls <- c("unbiased", "rules", "extrapolation")

arguments_for_cubist <- function(arguments, step) {
  method <- repeatable_cubist()
  fit <- method$fit
  is_control <- names(arguments) %in% cubist_controls
  controls <- arguments[is_control]
  # A control draws a seed when it is made, which by default is inside each fit.
  method$fit <- function(...) fit(..., control = do.call(Cubist::cubistControl, controls))
  arguments$method <- method
  arguments[!is_control]
}

fit_cubist <- function(formula, training, test, arguments) {
  arguments <- utils::modifyList(list(committees = 1, neighbors = 0), arguments)
  control <- do.call(Cubist::cubistControl, arguments[names(arguments) %in% cubist_controls])
  data <- model_data(formula, training)
  rewind_cubist()
  model <- Cubist::cubist(data$x, data$y, arguments$committees, control)
  list(model = model, predicted = stats::predict(model, model_data(formula, test)$x, arguments$neighbors))
}

describe_cubist <- function(model) {
  values_of <- function(field) {
    found <- regmatches(model$model, gregexpr(paste0("\\b", field, '="[^"]*'), model$model))[[1]]
    as.double(sub('.*"', "", found))
  }
  list(
    splits = sapply(c("rules", "conds", "cover"), values_of, simplify = FALSE),
    statistics = list(coefficients = values_of("coeff"), maxd = model$maxd)
  )
}
