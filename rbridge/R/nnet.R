# nnet's networks, alone and averaged by caret.

describe_nnet <- function(model) describe_members(list(model), model$coefnames)

describe_avNNet <- function(model) describe_members(model$model, model$names)

describe_members <- function(networks, inputs) {
  parts <- sapply(c("wts", "value", "convergence"), function(part) unlist(lapply(networks, `[[`, part)), simplify = FALSE)
  list(terms = c(list(names = unquoted(inputs)), parts))
}

arguments_for_nnet <- function(arguments, step) {
  names(arguments)[names(arguments) == "max.nwts"] <- "MaxNWts"
  c(arguments, trace = FALSE)
}

arguments_for_avNNet <- function(arguments, step) c(arguments_for_nnet(arguments), allowParallel = FALSE)

fit_nnet <- function(formula, training, test, arguments) {
  model <- do.call(nnet::nnet, c(list(formula, data = quote(training)), arguments_for_nnet(arguments)))
  list(model = model, predicted = stats::predict(model, test)[, 1])
}

fit_avNNet <- function(formula, training, test, arguments) {
  model <- do.call(caret::avNNet, c(list(formula, data = quote(training)), arguments_for_avNNet(arguments)))
  list(model = model, predicted = stats::predict(model, test))
}
