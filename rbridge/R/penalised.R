# glm, glmnet and elasticnet.

# A study names the family and the link; R takes them as one object.
arguments_for_glm <- function(arguments, step) {
  family <- get(if (is.null(arguments[["family"]])) "gaussian" else arguments$family, asNamespace("stats"))
  arguments$family <- do.call(family, as.list(arguments[["link"]]))
  arguments$link <- NULL
  arguments
}

script_arguments_for_glm <- function(arguments) {
  family <- arguments[["family"]]
  if (is.function(family)) family <- family()
  if (is.list(family)) arguments[c("family", "link")] <- family[c("family", "link")]
  arguments
}

fit_glm <- function(formula, training, test, arguments) {
  model <- do.call(stats::glm, c(list(formula, data = quote(training)), arguments_for_glm(arguments)))
  list(model = model, predicted = stats::predict(model, test, type = "response"))
}

# Fits a model that takes a matrix, with pyref's arguments `at` kept back for `predict`.
fit_path <- function(fit, predict, formula, training, test, arguments, at) {
  terms <- stats::terms(formula, data = training)
  columns <- function(table) stats::model.matrix(terms, table)[, -1, drop = FALSE]
  names(arguments)[names(arguments) == "lam"] <- "lambda"
  data <- list(x = columns(training), y = model_data(formula, training)$y)
  model <- call_model(fit, data, arguments[names(arguments) != names(at)])
  list(model = model, predicted = as.double(predict(model, columns(test), c(arguments, at)[[names(at)]])))
}

fit_glmnet <- function(formula, training, test, arguments) {
  fit_path(glmnet::glmnet, stats::predict, formula, training, test, arguments, list(lambda = 0))
}

fit_enet <- function(formula, training, test, arguments) {
  predict <- function(model, x, s) elasticnet::predict.enet(model, x, s, mode = "fraction")$fit
  fit_path(elasticnet::enet, predict, formula, training, test, arguments, list(fraction = 1))
}

fit_ridge <- fit_lasso <- fit_enet

describe_glm <- function(model) {
  overall <- summary(model)
  table <- overall$coefficients
  list(
    terms = list(names = unquoted(names(stats::coef(model))), converged = model$converged),
    statistics = c(
      list(Estimate = stats::coef(model), "Std. Error" = table[, 2], "test statistic" = table[, 3]),
      overall[c("dispersion", "deviance", "null.deviance", "aic")]
    ),
    shares = list("p-value" = table[, 4])
  )
}

# Every tenth penalty from the last: each starts from the one before, so an error carries on.
describe_elnet <- function(model) {
  shown <- seq(length(model$lambda), 1, by = -10)
  path <- as.matrix(stats::coef(model))
  list(
    terms = list(names = unquoted(rownames(path)), penalties = length(model$lambda)),
    coefficients = list(path = c(path[, shown])),
    statistics = list(lambda = model$lambda[shown]),
    shares = list(dev.ratio = model$dev.ratio[shown])
  )
}

describe_enet <- function(model) {
  used <- elasticnet::predict.enet(model, s = 1:4 / 4, type = "coefficients", mode = "fraction")$coefficients
  slopes <- matrix(0, length(model$vn), 4)
  slopes[model$allset, ] <- t(used)
  list(
    terms = list(names = unquoted(model$vn)),
    coefficients = list(path = c(rbind(model$mu - c(used %*% model$meanx), slopes))),
    statistics = list(L1norm = utils::tail(model$L1norm, 1))
  )
}
