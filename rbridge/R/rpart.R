# rpart's trees, alone and bagged.

# A study gives the settings of rpart.control as plain arguments.
with_rpart_control <- function(arguments, ...) {
  is_setting <- names(arguments) %in% names(formals(rpart::rpart.control))
  if (!any(is_setting)) return(arguments)
  settings <- utils::modifyList(list(...), arguments[is_setting])
  c(arguments[!is_setting], list(control = do.call(rpart::rpart.control, settings)))
}

arguments_for_rpart <- function(arguments, step) with_rpart_control(arguments)

arguments_for_rpart2 <- arguments_for_rpart

arguments_for_treebag <- function(arguments, step) c(with_rpart_control(arguments, xval = 0), keepX = TRUE)

fit_rpart <- function(formula, training, test, arguments) {
  fit_rpart2(formula, training, test, utils::modifyList(list(post.prune = TRUE), arguments))
}

fit_rpart2 <- function(formula, training, test, arguments) {
  settings <- utils::modifyList(list(xval = 0, cp = 0.01), arguments[names(arguments) != "post.prune"])
  is_pruned <- isTRUE(as.logical(arguments[["post.prune"]]))
  control <- do.call(rpart::rpart.control, if (is_pruned) replace(settings, "cp", 0) else settings)
  data <- model_data(formula, training)
  model <- rpart::rpart(.outcome ~ ., cbind(data$x, .outcome = data$y), control = control)
  if (is_pruned) model <- rpart::prune(model, settings$cp)
  list(model = model, predicted = stats::predict(model, model_data(formula, test)$x))
}

fit_treebag <- function(formula, training, test, arguments) {
  data <- model_data(formula, training)
  model <- do.call(ipred::ipredbagg, c(list(data$y, data$x), with_rpart_control(arguments, xval = 0)))
  list(model = model, predicted = stats::predict(model, model_data(formula, test)$x))
}

describe_rpart <- function(model) {
  table <- as.list(as.data.frame(model$cptable))
  importance <- c(model$variable.importance, numeric())[rpart_variables(model)]
  list(
    splits = c(rpart_parts(model), table["nsplit"]),
    statistics = list(variable.importance = replace(importance, is.na(importance), 0)),
    shares = table[names(table) != "nsplit"]
  )
}

describe_regbagg <- function(model) {
  trees <- lapply(model$mtrees, function(member) rpart_parts(member$btree))
  list(splits = do.call(Map, c(list(c), trees)))
}

rpart_variables <- function(model) sub("^`(.*)`$", "\\1", attr(model$terms, "term.labels"))

rpart_parts <- function(model) {
  splits <- if (is.null(model$splits)) matrix(0, 0, 5) else model$splits
  ncat <- splits[, 2]
  sides <- lapply(seq_along(ncat), function(i) {
    if (ncat[i] > 1) model$csplit[splits[i, 4], seq_len(ncat[i])] else 2 + c(ncat[i], -ncat[i])
  })
  c(
    list(node = as.double(row.names(model$frame))),
    model$frame[c("n", "wt", "dev", "yval", "complexity", "ncompete", "nsurrogate")],
    list(
      count = splits[, 1], improve = splits[, 3], index = replace(splits[, 4], ncat > 1, NA), adj = splits[, 5],
      variable = match(rownames(splits), rpart_variables(model)) - 1,
      sides = match(unlist(sides), c(1, 3, 2)) - 1
    )
  )
}

# pyref takes the settings as plain arguments. caret replaces those in `tuned`.
flat_rpart_control <- function(arguments, tuned) {
  loose <- intersect(names(arguments), names(formals(rpart::rpart.control)))
  if (length(loose) > 0) stop("R ignores ", loose[1], " outside rpart.control(), and pyref would not.")
  control <- arguments[["control"]]
  c(arguments[names(arguments) != "control"], control[!names(control) %in% tuned])
}

script_arguments_for_rpart <- function(arguments) flat_rpart_control(arguments, c("cp", "xval"))

script_arguments_for_rpart2 <- function(arguments) flat_rpart_control(arguments, c("maxdepth", "xval"))

script_arguments_for_treebag <- function(arguments) flat_rpart_control(arguments, NULL)
