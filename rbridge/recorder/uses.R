# Calls on a model that an earlier call returned, such as its predictions.

finish_use <- function(call, result) {
  model <- call$arguments[[1]]
  call$name <- sub("[.].*", "", call$name)
  file <- uses_file(model)
  if (is.null(file)) {
    return(append_record("calls", list(place = call$place, name = call$name, kind = kind_of(model))))
  }
  rows_under <- if (call$name == "predict") "newdata" else "new_X"
  call$arguments <- call$arguments[-1]
  if (call$name == "predict") {
    call$arguments <- as.list(match.call(function(newdata, ...) NULL, as.call(c(quote(f), call$arguments))))[-1]
  }
  newdata <- call$arguments[[rows_under]]
  call$arguments[[rows_under]] <- NULL
  terms <- terms_of(model)
  if (!is.null(terms) && !is.null(newdata)) newdata <- variables_in(newdata, terms)
  append_record(file, c(as_record(call, result), list(kind = kind_of(model), newdata = newdata)))
}

terms_of <- function(model) {
  switch(kind_of(model),
    dummyVars = NULL,
    ksvm = model@terms,
    gbm = model[["Terms"]],
    caretList = terms_of(model[[1]]),
    caretStack = ,
    caretEnsemble = terms_of(model$models),
    model[["terms"]]
  )
}

variables_in <- function(newdata, terms) {
  terms <- stats::delete.response(terms)
  variables <- attr(terms, "variables")
  expressions <- if (is.null(attr(terms, "predvars"))) variables else attr(terms, "predvars")
  if (is.matrix(newdata)) newdata <- as.data.frame(newdata)
  tryCatch(
    structure(eval(expressions, newdata, environment(terms)), variables = variables),
    error = identity
  )
}

kind_of <- function(model) sub(".formula", "", class(model)[1], fixed = TRUE)

# A model is known again by its numbers and names, so that it need not be marked or kept.
uses_file <- function(model) {
  marks <- if (is.object(model)) marks_of(model)
  plain_mark <- function(mark) list(c(mark, use.names = FALSE), c(names(mark), rownames(mark)))
  if (!is.null(marks)) paste0("uses-", rlang::hash(lapply(c(marks, kind_of(model)), plain_mark)))
}

marks_of <- function(model) {
  switch(kind_of(model),
    lm = list(model$coefficients, unname(model$residuals)),
    randomForest = list(unname(model$predicted), model$importance, model$ntree),
    gbm = list(model$fit, model$var.names, model$n.trees),
    earth = list(model$coefficients, unname(model$fitted.values)),
    ksvm = list(model@coef, model@b, model@xmatrix),
    train = c(
      list(model$method, model$coefnames, numbers_in(model[c("results", "bestTune", "preProcess", "yLimits")])),
      if (is.null(own <- marks_of(model$finalModel))) list(numbers_in(model$finalModel)) else own
    ),
    caretList = list(vapply(model, uses_file, "")),
    caretStack = ,
    caretEnsemble = list(uses_file(model$models), uses_file(model$ens_model)),
    preProcess = list(numbers_in(model), unlist(model$method), names(model$method)),
    dummyVars = list(deparse(model[c("form", "vars", "lvls", "sep", "levelsOnly", "fullRank")])),
    resamples = list(numbers_in(model$values), model$models)
  )
}

numbers_in <- function(object) {
  if (is.numeric(object)) as.double(object) else if (is.list(object)) unlist(lapply(unname(unclass(object)), numbers_in))
}
