# The inputs of a recorded call as plain values: tables, vectors, and arguments under their full names.

call_inputs <- function(call) {
  arguments <- if (is.null(call[["data"]])) call$arguments else c(list(x = NULL, y = NULL), call$arguments)
  inputs <- list(stream = as.double(call$stream), resumed = as.double(call[["resumed"]]))
  inputs$compares_stream <- !is.null(call[["stream_after"]])
  if (is.null(call[["uses"]]) && !call$name %in% c("lm", "ksvm", "randomForest")) {
    return(c(inputs, list(arguments = arguments)))
  }
  arguments <- with_full_names(call$name, arguments)
  if (!identical(unname(call$contrasts), c("contr.treatment", "contr.poly"))) {
    stop("The script changed options(contrasts), and pyref has only R's default ones.")
  }
  data <- if (is.null(call[["data"]])) list(x = plain_table(arguments[["x"]]), y = arguments[["y"]]) else frame_inputs(call$data)
  if (is.list(data$y) || is.matrix(data$y)) data$y <- if (NCOL(data$y) == 1) as.data.frame(data$y)[[1]]
  if (!is.numeric(data$y)) stop("pyref does regression only, on one numeric target.")
  data$y <- as.double(data$y)
  arguments <- c(arguments[!names(arguments) %in% c("x", "y")], data[["extras"]])
  c(inputs, data[names(data) != "extras"], list(arguments = settled_arguments(call, arguments)))
}

with_full_names <- function(name, arguments) {
  definition <- switch(name,
    train = utils::getS3method("train", "default", envir = asNamespace("caret")),
    randomForest = utils::getS3method("randomForest", "default", envir = asNamespace("randomForest")),
    earth = utils::getS3method("earth", "default", envir = asNamespace("earth")),
    ksvm = function(x, y, ...) NULL
  )
  if (is.null(definition)) arguments else matched(definition, arguments)
}

matched <- function(definition, arguments) as.list(match.call(definition, as.call(c(quote(f), arguments))))[-1]

# Arguments that can be given in several ways, or left for the package to guess, as it settled them.
settled_arguments <- function(call, arguments) {
  model <- call$result
  if (call$name == "train") {
    arguments$trControl <- changed_controls(arguments[["trControl"]])
    if (is.list(arguments[["method"]])) stop("The method is the script's own R code.")
  }
  if (inherits(model, "gbm")) arguments$distribution <- model$distribution$name
  if (inherits(model, "ksvm")) {
    kernel <- kernlab::kernelf(model)
    is_given <- is.list(arguments[["kpar"]]) || is.function(arguments[["kernel"]]) || !inherits(kernel, "rbfkernel")
    arguments[c("kernel", "type", "kpar")] <- list(sub("kernel$", "dot", class(kernel)), kernlab::type(model), NULL)
    arguments <- c(arguments, if (is_given) kernlab::kpar(kernel))
  }
  Filter(Negate(is.null), arguments)
}

changed_controls <- function(control) {
  # A function read back from the recording is a copy, so functions are compared by their text.
  text <- function(value) if (is.function(value)) deparse(value) else value
  defaults <- caret::trainControl()
  is_default <- function(name) name != "number" && identical(text(control[[name]]), text(defaults[[name]]))
  changed <- control[!vapply(names(control), is_default, TRUE)]
  for (rule in c("best", "oneSE", "tolerance")) {
    if (identical(text(changed$selectionFunction), text(getExportedValue("caret", rule)))) changed$selectionFunction <- rule
  }
  changed
}

# A model frame's predictors and target, and its terms as zero-based positions of the predictors.
frame_inputs <- function(frame) {
  terms <- attr(frame, "terms")
  used_in <- attr(terms, "factors") > 0
  if (length(used_in) == 0) stop("The model has no predictors.")
  if (!is.null(stats::model.offset(frame))) stop("pyref has no offsets.")
  variables <- stats::setNames(as.list(frame)[seq_len(nrow(used_in))], variable_names(attr(terms, "variables")))
  is_used <- rowSums(used_in) > 0
  if (is_used[1]) stop("The formula uses its response as a predictor.")
  widths <- vapply(variables, NCOL, 0) * is_used
  columns_of <- function(variable) sum(widths[seq_len(variable - 1)]) + seq_len(widths[variable]) - 1
  expand <- function(members) {
    if (length(members) > 1 && any(widths[members] > 1)) stop("pyref has no interactions with a matrix, such as poly().")
    if (length(members) > 1) list(as.list(vapply(members, columns_of, 0))) else lapply(columns_of(members), list)
  }
  list(
    x = plain_table(variables[is_used]), y = stats::model.response(frame),
    terms = do.call(c, lapply(seq_len(ncol(used_in)), function(term) expand(unname(which(used_in[, term]))))),
    intercept = attr(terms, "intercept") == 1,
    extras = list(weights = stats::model.weights(frame))
  )
}

variable_names <- function(variables) {
  vapply(as.list(variables)[-1], function(variable) {
    if (is.name(variable)) as.character(variable) else gsub("[`\\]", "", deparse1(variable))
  }, "")
}

# A plain data frame of numbers, logicals and factors, with a matrix column spread over several.
plain_table <- function(x) {
  if (is.atomic(x)) x <- as.data.frame(as.matrix(x))
  if (!is.list(x)) stop("pyref cannot read predictors of class ", class(x)[1], ".")
  spread <- function(column, name) {
    if (!is.null(attr(column, "contrasts"))) stop("The factor ", name, " has its own contrasts.")
    if (is.character(column) || is.factor(column)) {
      return(stats::setNames(list(as.factor(column)), name))
    }
    if (!is.atomic(column)) stop("pyref cannot read the column ", name, ".")
    width <- NCOL(column)
    labels <- if (width == 1) "" else if (is.null(colnames(column))) seq_len(width) else colnames(column)
    values <- matrix(c(unclass(column)), ncol = width)
    stats::setNames(lapply(seq_len(width), function(j) values[, j]), paste0(name, labels))
  }
  list2DF(do.call(c, unname(Map(spread, x, names(x)))))
}

prediction_inputs <- function(use, call) {
  newdata <- use[["newdata"]]
  if (inherits(newdata, "error")) stop(newdata)
  if (!is.null(attr(newdata, "variables"))) names(newdata) <- variable_names(attr(newdata, "variables"))
  if (!is.numeric(use$result)) stop("pyref gives only the predicted values.")
  by_final_model <- call$name == "train" && use$kind != "train"
  if (by_final_model && is.null(newdata) && use$kind == "ksvm") stop("pyref keeps no fitted values of a ksvm model.")
  third <- if (use$kind == "gbm") function(n.trees, ...) NULL else function(type, ...) NULL
  list(newdata = if (!is.null(newdata)) plain_table(newdata), arguments = matched(third, use$arguments), by_final_model = by_final_model)
}
