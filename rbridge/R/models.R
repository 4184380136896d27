# Fitting a model directly, and recording what it holds.

# The variables that a formula's terms use, and its response, as the x and y of a model.
model_data <- function(formula, table) {
  frame <- stats::model.frame(formula, table, na.action = stats::na.pass)
  is_used <- rowSums(attr(attr(frame, "terms"), "factors")) > 0
  x <- frame[is_used]
  x[] <- lapply(x, function(column) if (inherits(column, "AsIs")) unclass(column) else column)
  list(x = x, y = as.double(stats::model.response(frame)))
}

# R quotes and escapes an unusual name within the name of a term.
unquoted <- function(names) gsub("[`\\]", "", names)

as_formula <- function(text) stats::as.formula(text, env = asNamespace("stats"))

run_fit <- function(run, step) {
  view <- model_view(run, step$formula)
  formula <- view$formula
  training <- model_data(formula, view$training)
  test <- model_data(formula, view$test)
  tuning <- if (!is.null(step[["tuned_by"]])) run$models[[step$tuned_by]]$tuning
  arguments <- c(r_arguments(step$arguments), tuning)

  if (!is.null(fit_directly <- family_function("fit_", step$method, NULL))) {
    fitted <- fit_directly(formula, view$training, view$test, arguments)
    model <- fitted$model
    predicted <- fitted$predicted
  } else if (step$method == "lm") {
    if (isFALSE(arguments$intercept)) formula <- stats::update(stats::terms(formula, data = view$training), ~ . - 1)
    model <- stats::lm(formula, view$training, na.action = stats::na.fail)
    predicted <- stats::predict(model, view$test)
  } else if (step$method == "rf") {
    model <- call_model(randomForest::randomForest, training, arguments)
    predicted <- stats::predict(model, test$x)
  } else if (step$method == "gbm") {
    # gbm() takes no logical columns, and hands this shrinkage to gbm.fit by default.
    numeric <- function(x) list2DF(lapply(x, function(v) if (is.logical(v)) as.double(v) else v))
    training$x <- numeric(training$x)
    defaults <- list(distribution = "gaussian", shrinkage = 0.1, verbose = FALSE)
    model <- call_model(gbm::gbm.fit, training, utils::modifyList(defaults, arguments))
    predicted <- stats::predict(model, numeric(test$x), n.trees = model$n.trees)
  } else if (step$method == "earth") {
    model <- do.call(earth::earth, c(list(formula, data = quote(view$training)), arguments))
    predicted <- stats::predict(model, view$test)
  } else if (startsWith(step$method, "svm")) {
    model <- fit_ksvm(step, formula, view$training, arguments)
    predicted <- kernlab::predict(model, view$test)
  } else {
    stop("the method '", step$method, "' cannot be fitted directly")
  }
  record_model(run, step$name, model)
  record_scores(run, step$name, predicted, view$target_of)
}

# Passes the data by name, so that the model's stored call does not hold a copy of it.
call_model <- function(fit, data, arguments) {
  do.call(fit, c(list(quote(data$x), quote(data$y)), arguments))
}

# A family of models adds to the engine by defining functions, named after a class or a method.
family_function <- function(prefix, name, otherwise) {
  get0(paste0(prefix, name), parent.env(environment()), "function", inherits = FALSE, ifnotfound = otherwise)
}

record_model <- function(run, step, model) {
  describe <- family_function("describe_", sub("[.]formula$", "", class(model)[1]), function(model) list())
  quantities <- describe(model)
  restored <- function(part) if (is.character(part)) with_own_names(part, run$stand_ins) else part
  for (quantity in names(quantities)) record_parts(run, step, quantity, lapply(quantities[[quantity]], restored))
}

describe_lm <- function(model) {
  overall <- summary(model)
  table <- overall$coefficients
  list(
    terms = list(names = unquoted(names(stats::coef(model)))),
    coefficients = list(
      Estimate = stats::coef(model), "Std. Error" = table[, 2], sigma = overall$sigma
    ),
    statistics = list("t value" = table[, 3], F = overall$fstatistic[["value"]]),
    shares = list(
      "Pr(>|t|)" = table[, 4], r.squared = overall$r.squared, adj.r.squared = overall$adj.r.squared
    )
  )
}

describe_randomForest <- function(model) {
  forest <- model$forest
  is_split <- forest$leftDaughter > 0
  importance <- randomForest::importance(model)
  list(
    splits = sorted_splits(col(is_split)[is_split], forest$bestvar[is_split], forest$xbestsplit[is_split]),
    statistics = c(as.list(as.data.frame(importance)), list(mse = model$mse)),
    fitted = list("out of bag" = model$predicted)
  )
}

describe_gbm <- function(model) {
  field <- function(position) unlist(lapply(model$trees, `[[`, position))
  variable <- field(1) + 1
  is_split <- variable > 0
  tree <- rep(seq_along(model$trees), lengths(lapply(model$trees, `[[`, 1)))[is_split]
  point <- field(2)[is_split]
  on_factor <- model$var.type[variable[is_split]] > 0
  left_levels <- function(sides) sum(2^(which(sides == -1) - 1))
  point[on_factor] <- vapply(model$c.splits[point[on_factor] + 1], left_levels, 0)
  list(
    splits = sorted_splits(tree, variable[is_split], point),
    statistics = list(
      influence = gbm::relative.influence(model, model$n.trees), train.error = model$train.error
    ),
    fitted = list(training = model$fit)
  )
}

describe_earth <- function(model) {
  importance <- unclass(earth::evimp(model, trim = FALSE))
  importance <- importance[order(importance[, "col"]), c("nsubsets", "gcv", "rss"), drop = FALSE]
  list(
    splits = list(
      dirs = c(t(model$dirs)), cuts = c(t(model$cuts)), selected = model$selected.terms - 1,
      names = unquoted(rownames(model$coefficients))
    ),
    coefficients = list(Estimate = c(model$coefficients)),
    statistics = c(
      model[c("rss.per.subset", "gcv.per.subset", "rss", "gcv")],
      stats::setNames(as.data.frame(importance), paste("evimp", colnames(importance)))
    ),
    shares = model[c("rsq", "grsq")]
  )
}

# Engines number their nodes differently, so splits are compared in sorted order.
sorted_splits <- function(tree, variable, point) {
  ordering <- order(tree, variable, point)
  list(tree = tree[ordering] - 1, variable = variable[ordering] - 1, point = point[ordering])
}
