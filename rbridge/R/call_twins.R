# A recorded kernlab fit, solved again as exactly as possible. This measures the solver's own error.

tight_tol <- 1e-9

is_kernlab <- function(model) inherits(if (inherits(model, "train")) model$finalModel else model, "ksvm")

record_tolerances <- function(run, step, inputs) {
  tol <- if (is.null(inputs$arguments[["tol"]])) 1e-3 else inputs$arguments$tol
  record(run, step, "tolerance", tol)
  record(run, paste(step, "(tight)"), "tolerance", min(tol, tight_tol))
}

tight_twin <- function(call, inputs) {
  x <- numeric_columns(inputs$x, inputs, call$name == "train")
  tol <- min(inputs$arguments[["tol"]], tight_tol)
  if (call$name != "train") {
    model <- refined(call$result, x, inputs$y, tol)
    model@terms <- NULL
    return(model)
  }
  arguments <- inputs$arguments
  arguments$method <- refined_method(arguments$method, tol)
  arguments$tol <- tol
  arguments$trControl <- NULL
  given <- with_full_names(call)$trControl
  # As in the script, caret draws one seed, and the stream moves on while it evaluates trControl.
  resumed_control <- function() {
    assign(".Random.seed", call$resumed, globalenv())
    if (is.null(given)) caret::trainControl() else given
  }
  use_cores(1)
  assign(".Random.seed", call$stream, globalenv())
  do.call(caret::train, c(list(quote(x), inputs$y, trControl = quote(resumed_control())), arguments))
}

predict_by_twin <- function(twin, inputs, use) {
  newdata <- if (is.null(use$newdata)) inputs$x else use$newdata
  if (use$by_final_model) {
    twin <- twin$finalModel
    x <- as.matrix(newdata)
  } else {
    x <- numeric_columns(newdata, inputs, inherits(twin, "train"))
  }
  complete <- stats::complete.cases(x)
  replace(rep(NA_real_, nrow(x)), complete, kernlab::predict(twin, x[complete, , drop = FALSE]))
}

# The columns that the solver saw. caret codes factors as under an intercept, and kernlab does not.
numeric_columns <- function(table, inputs, is_caret) {
  table <- table[names(inputs$x)]
  if (is.null(inputs[["terms"]])) {
    return(as.matrix(table))
  }
  table[] <- Map(function(new, old) if (is.factor(old)) factor(new, levels(old), ordered = is.ordered(old)) else new, table, inputs$x)
  names(table) <- paste0("v", seq_along(table) - 1)
  labels <- vapply(inputs$terms, function(term) paste0("v", term, collapse = ":"), "")
  formula <- stats::reformulate(labels, intercept = is_caret && inputs$intercept)
  x <- stats::model.matrix(formula, stats::model.frame(formula, table, na.action = stats::na.pass))
  x[, colnames(x) != "(Intercept)", drop = FALSE]
}
