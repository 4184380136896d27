# The pls package.

fit_components <- function(method, formula, training, test, arguments) {
  model <- do.call(pls::mvr, c(list(formula, data = quote(training), method = method), arguments))
  list(model = model, predicted = c(stats::predict(model, test, ncomp = model$ncomp)))
}

# plsr and pcr are mvr with these methods.
fit_pls <- function(...) fit_components("kernelpls", ...)
fit_pcr <- function(...) fit_components("svdpc", ...)

describe_mvr <- function(model) {
  observed <- stats::model.response(model$model)
  errors <- cbind(observed - mean(observed), matrix(model$residuals, length(observed)))
  list(
    terms = list(names = unquoted(rownames(model$coefficients))),
    coefficients = list("by ncomp" = c(model$coefficients)),
    statistics = list(explvar = as.double(pls::explvar(model)), MSEP = colMeans(errors^2))
  )
}
