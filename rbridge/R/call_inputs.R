# The inputs of a recorded call as plain values: tables, vectors, and arguments under their full names.

call_inputs <- function(call, parent) {
  if (!is.null(call[["kind"]]) && is.null(parent)) {
    stop("Its ", call$kind, " model did not come from a call that can be checked.")
  }
  if (is.null(call[["result"]]) && is.null(call[["stream"]])) stop("pyref cannot replay a direct call of ", call$name, ".")
  read <- family_function("inputs_of_", call$name, function(call, parent) list(arguments = call$arguments))
  stream <- list(stream = as.double(call[["stream"]]), resumed = as.double(call[["resumed"]]))
  c(stream, compares_stream = !is.null(call[["stream_after"]]), read(call, parent))
}

inputs_of_train <- function(call, parent) {
  arguments <- with_full_names(call)
  if (!identical(unname(call$contrasts), c("contr.treatment", "contr.poly"))) {
    stop("The script changed options(contrasts), and pyref has only R's default ones.")
  }
  data <- if (is.null(call[["data"]])) list(x = plain_table(arguments[["x"]]), y = arguments[["y"]]) else frame_inputs(call$data)
  if (is.list(data$y) || is.matrix(data$y)) data$y <- if (NCOL(data$y) == 1) as.data.frame(data$y)[[1]]
  if (!is.numeric(data$y)) stop("pyref does regression only, on one numeric target.")
  data$y <- as.double(data$y)
  arguments$preProcess <- steps_taken(arguments[["preProcess"]], arguments[["x"]])
  arguments <- c(arguments[!names(arguments) %in% c("x", "y")], data[["extras"]])
  c(data[names(data) != "extras"], list(arguments = settled_arguments(call, arguments)))
}

inputs_of_lm <- inputs_of_randomForest <- inputs_of_gbm <- inputs_of_gbm.fit <- inputs_of_train
inputs_of_earth <- inputs_of_ksvm <- inputs_of_caretList <- inputs_of_train

with_full_names <- function(call) {
  arguments <- c(if (!is.null(call[["data"]])) list(x = NULL, y = NULL), call$arguments)
  definition <- switch(call$name,
    train = utils::getS3method("train", "default", envir = asNamespace("caret")),
    randomForest = utils::getS3method("randomForest", "default", envir = asNamespace("randomForest")),
    earth = utils::getS3method("earth", "default", envir = asNamespace("earth")),
    ksvm = ,
    caretList = function(x, y, ...) NULL
  )
  if (is.null(definition)) arguments else matched(definition, arguments)
}

matched <- function(definition, arguments) as.list(match.call(definition, as.call(c(quote(f), arguments))))[-1]

# Arguments that can be given in several ways, or left for the package to guess, as it settled them.
settled_arguments <- function(call, arguments) {
  model <- call$result
  if (call$name == "train") arguments <- train_arguments(arguments)
  if (call$name == "caretList") arguments <- list_arguments(arguments, model)
  if (call$name == "gbm.fit") names(arguments)[names(arguments) == "w"] <- "weights"
  if (inherits(model, "gbm")) arguments$distribution <- model$distribution$name
  if (inherits(model, "ksvm")) {
    kernel <- kernlab::kernelf(model)
    is_given <- is.list(arguments[["kpar"]]) || is.function(arguments[["kernel"]]) || !inherits(kernel, "rbfkernel")
    arguments[c("kernel", "type", "kpar")] <- list(sub("kernel$", "dot", class(kernel)), kernlab::type(model), NULL)
    arguments <- c(arguments, if (is_given) kernlab::kpar(kernel))
  }
  Filter(Negate(is.null), arguments)
}

train_arguments <- function(arguments) {
  if (is.list(arguments[["method"]])) stop("The method is the script's own R code.")
  names(arguments)[startsWith("preProcess", names(arguments)) & nchar(names(arguments)) > 2] <- "preProcess"
  if (!is.null(arguments[["trControl"]])) arguments$trControl <- changed_controls(arguments$trControl)
  settle <- family_function("script_arguments_for_", c(arguments[["method"]], "rf")[1], identity)
  Filter(Negate(is.null), settle(arguments))
}

# Each member is given as its own arguments for train, under the name that caretList chose.
list_arguments <- function(arguments, models) {
  members <- c(arguments[["tuneList"]], lapply(unique(arguments[["methodList"]]), function(method) list(method = method)))
  if (length(members) != length(models)) stop("A member of the list failed in R.")
  members <- stats::setNames(lapply(members, train_arguments), names(models))
  shared <- arguments[!names(arguments) %in% c("tuneList", "methodList", "trim")]
  c(train_arguments(shared), list(members = members))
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
    is_transformed = !all(is_used[-1], vapply(as.list(attr(terms, "variables"))[-1], is.name, TRUE)),
    extras = list(weights = stats::model.weights(frame))
  )
}

variable_names <- function(variables) {
  vapply(as.list(variables)[-1], function(variable) {
    if (is.name(variable)) as.character(variable) else unquoted(deparse1(variable))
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

new_rows <- function(newdata) {
  if (inherits(newdata, "error")) stop(newdata)
  if (!is.null(attr(newdata, "variables"))) names(newdata) <- variable_names(attr(newdata, "variables"))
  if (!is.null(newdata)) plain_table(newdata)
}

inputs_of_predict <- function(call, parent) {
  third <- if (call$kind == "gbm") function(n.trees, ...) NULL else function(type, ...) NULL
  arguments <- matched(third, call$arguments)
  newdata <- new_rows(call[["newdata"]])
  by_final_model <- parent$call$name == "train" && call$kind != "train"
  if (by_final_model && is.null(newdata) && call$kind == "ksvm") stop("pyref keeps no fitted values of a ksvm model.")
  if (call$kind == "train") arguments$na.action <- NULL
  list(
    newdata = newdata, arguments = arguments, by_final_model = by_final_model,
    drops_rows = NROW(call$result) < NROW(newdata)
  )
}

inputs_of_varImp <- function(call, parent) {
  if (call$kind != "train") stop("pyref has varImp for the results of train only.")
  list(arguments = matched(function(useModel, nonpara, scale, ...) NULL, call$arguments))
}

inputs_of_caretStack <- function(call, parent) {
  arguments <- call$arguments
  arguments$new_X <- new_rows(call[["newdata"]])
  list(arguments = train_arguments(arguments))
}

inputs_of_caretEnsemble <- inputs_of_caretStack

inputs_of_resamples <- function(call, parent) {
  chosen_scores <- function(fit) {
    scores <- as.data.frame(fit$resample)
    if (all(names(fit$bestTune) %in% names(scores))) scores <- merge(fit$bestTune, scores)
    scores[c(fit$perfNames, "Resample")]
  }
  list(scores = stats::setNames(lapply(unclass(call$arguments[[1]]), chosen_scores), call$result$models))
}

# caret passes over this step for a matrix, without a word.
steps_taken <- function(steps, x) if (is.matrix(x) && is.character(steps)) setdiff(steps, "YeoJohnson") else steps

inputs_of_preProcess <- function(call, parent) {
  arguments <- matched(utils::getS3method("preProcess", "default", envir = asNamespace("caret")), call$arguments)
  arguments$method <- steps_taken(arguments[["method"]], arguments$x)
  arguments$x <- plain_table(arguments$x)
  list(arguments = arguments)
}

inputs_of_dummyVars <- function(call, parent) {
  arguments <- matched(utils::getS3method("dummyVars", "default", envir = asNamespace("caret")), call$arguments)
  if (!is.character(arguments$formula)) arguments$formula <- deparse1(arguments$formula)
  is_text <- vapply(as.data.frame(arguments$data), is.character, TRUE)
  arguments$data <- plain_table(arguments$data)
  arguments$data[is_text] <- lapply(arguments$data[is_text], as.character) # only a factor's names get `sep`
  list(arguments = arguments)
}

inputs_of_nearZeroVar <- function(call, parent) {
  call$arguments$x <- plain_table(call$arguments$x)
  list(arguments = call$arguments)
}
