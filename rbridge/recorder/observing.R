# Watching a call without changing it. Records go to the file "calls", except that the uses of a model
# go to a file named after it, so that each model can be replayed with them and then let go.

# Model frames hold what these say. Reading them as well would evaluate them twice.
in_model_frame <- c("formula", "data", "subset", "weights", "offset", "na.action")

failed <- new.env()

current_stream <- function() globalenv()$.Random.seed

# The innermost observed call that is still running.
running_call <- function() {
  is_over <- function(call) call$depth > sys.nframe() || !identical(sys.frame(call$depth), call$frame)
  while (!is.null(top$call) && is_over(top$call)) top$call <- top$call$outer
  top$call
}

# `begin` and `finish` take the call's state. Whatever runs once it is marked `is_working` is the
# package's own doing, while what runs before is the script's, in an argument.
observer <- function(begin, finish = NULL) {
  function(original, name) {
    force(name)
    formal_names <- names(formals(original))
    enter <- function(frame, depth, caller) {
      outer <- running_call()
      if (isTRUE(outer$is_working) || environmentName(topenv(caller)) == "ggplot2") {
        return()
      }
      top$call <- call <- list2env(list(
        name = name, formal_names = formal_names, frame = frame, depth = depth, outer = outer,
        place = current_place()
      ))
      begin(call)
    }
    leave <- function(frame, result) {
      call <- running_call()
      if (identical(call$frame, frame)) {
        call$is_working <- TRUE
        if (!identical(result, failed)) finish(call, result)
        top$call <- call$outer
      }
    }
    do.call(with_prelude, quote = TRUE, c(
      original,
      if (!is.null(finish)) bquote(on.exit(.(leave)(environment(), returnValue(.(failed))))),
      bquote(.(enter)(environment(), sys.nframe(), parent.frame()))
    ))
  }
}

# The names by which the supplied arguments can be read in the call's frame, unevaluated so far.
supplied <- function(call) {
  named <- call$formal_names[call$formal_names != "..."]
  is_missing <- do.call(c, lapply(named, function(name) as.call(list(missing, as.name(name)))), envir = call$frame)
  handles <- named[!as.logical(is_missing)]
  names(handles) <- handles
  if (length(named) == length(call$formal_names)) {
    return(handles)
  }
  dots <- eval(quote(substitute(list(...))), call$frame)[-1]
  dots <- stats::setNames(sprintf("..%d", seq_along(dots)), if (is.null(names(dots))) character(length(dots)) else names(dots))
  if (call$formal_names[1] == "...") c(dots, handles) else c(handles, dots)
}

values_of <- function(call, handles) lapply(handles, function(handle) eval(as.name(handle), call$frame))

start_work <- function(call) {
  if (is.null(call$arguments)) call$arguments <- values_of(call, call$handles)
  call$stream <- current_stream()
  call$is_working <- TRUE
}

begin_plain_call <- function(call) {
  call$handles <- supplied(call)
  start_work(call)
}

begin_unknown_call <- function(call) {
  call$is_working <- TRUE
  append_record("calls", list(place = call$place, name = call$name))
}

# With a formula, the work starts once R has built the model frame.
begin_model <- function(call) {
  call$handles <- handles <- supplied(call)
  call$stream <- current_stream()
  call$has_formula <- "formula" %in% call$formal_names || inherits(values_of(call, handles[1])[[1]], "formula")
  if (call$has_formula) {
    if (names(handles)[1] == "x") names(handles)[1] <- ""
    matched <- match.call(function(formula, data, ...) NULL, as.call(c(quote(f), as.list(handles))))
    call$handles <- as.list(matched)[-1][!names(matched)[-1] %in% in_model_frame]
    if (call$name == "caretList") call$arguments <- values_of(call, call$handles) # before it edits them
  } else if (call$name != "train") {
    start_work(call)
  } else {
    call$stream <- current_stream()
  }
}

on_model_frame <- function(frame) {
  call <- running_call()
  if (isTRUE(call$has_formula) && is.null(call$data) && isTRUE(attr(attr(frame, "terms"), "response") == 1)) {
    call$data <- frame
    # R evaluates such data again after the fit, which no replay could follow.
    call$data_draws <- !identical(call$stream, current_stream())
    if (call$name == "train") call$stream <- current_stream() else start_work(call)
  }
}

# train draws one seed before it evaluates its arguments, and trControl often draws folds. So the
# stream is noted again when caret checks its data, which is after that and before any other draw.
on_train_checks <- function(frame) {
  call <- running_call()
  if (identical(call$name, "train") && is.null(call$is_working)) {
    mget(c("tuneGrid", "tuneLength"), frame)
    call$resumed <- current_stream()
    call$is_working <- TRUE
  }
}

as_record <- function(call, result) {
  list(
    place = call$place, name = call$name, data = call$data, arguments = call$arguments,
    result = if (call$name == "lm") without_row_names(result) else result,
    stream = call$stream, resumed = call$resumed, stream_after = if (!isTRUE(call$data_draws)) current_stream(),
    contrasts = getOption("contrasts"),
    uses = c(uses_file(result), if (inherits(result, "train")) uses_file(result$finalModel))
  )
}

finish_call <- function(call, result) {
  if (is.null(call$arguments)) call$arguments <- values_of(call, call$handles)
  if (!is.null(call$data)) attr(call$data, "row.names") <- .set_row_names(nrow(call$data))
  append_record("calls", as_record(call, result))
  if (inherits(result, "train")) attach_as_old_caret_did(result$modelInfo$library)
}

# lm is so quick that writing its five copies of the row names would take half as long as the fit.
without_row_names <- function(model) {
  model[c("model", "effects", "call")] <- NULL
  names(model$residuals) <- names(model$fitted.values) <- dimnames(model$qr$qr) <- NULL
  model
}
