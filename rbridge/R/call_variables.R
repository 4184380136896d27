# A script's final variables, each as its kind, its content, and its names or sizes.

most_variable_nesting <- 8

kept_variables <- function(reader) {
  level <- new_level("variables")
  kept <- list()
  while (!is.null(entry <- next_record(reader$folder, level))) {
    kept[[length(kept) + 1]] <- list(entry[[1]], plain_variable(entry[[2]]))
  }
  kept
}

plain_variable <- function(value, depth = 1) {
  tagged <- function(kind, content, labels = character()) list(kind, content, labels)
  parts <- function(items) lapply(unname(items), plain_variable, depth + 1)
  if (inherits(value, "varImp.train")) {
    value <- stats::setNames(as.list(value$importance[[1]]), gsub("`", "", rownames(value$importance)))
  }
  if (inherits(value, c("AsIs", "table", "ts", "noquote", "summaryDefault"))) value <- unclass(value)
  if (depth > most_variable_nesting) {
    tagged("foreign", "list that is nested too deeply")
  } else if (is.factor(value)) {
    tagged("factor", value)
  } else if (is.data.frame(value)) {
    columns <- lapply(as.list(value), function(column) if (NCOL(column) == 1) plain_column(column))
    if (any(vapply(columns, is.null, TRUE))) {
      return(tagged("foreign", "table with a list or a matrix in a column"))
    }
    tagged("table", parts(columns), names(columns))
  } else if (is.object(value)) {
    records <- tryCatch(suppressWarnings(model_records(value)), error = function(error) NULL)
    if (length(records) > 0) tagged("model", records) else tagged("foreign", class(value)[1])
  } else if (is.list(value)) {
    has_keys <- all(nzchar(names(value))) && !anyDuplicated(names(value)) && !anyNA(names(value))
    tagged("list", parts(value), if (has_keys) as.character(names(value)) else character())
  } else if (is.null(value) || is.numeric(value) || is.logical(value) || is.character(value)) {
    sizes <- if (is.null(dim(value))) length(value) else dim(value)
    tagged("array", if (is.character(value)) enc2utf8(c(value)) else as.double(value), sizes)
  } else {
    tagged("foreign", class(value)[1])
  }
}

plain_column <- function(column) {
  if (is.data.frame(column)) column <- column[[1]]
  if (is.factor(column)) column else if (inherits(column, c("Date", "POSIXt"))) format(column) else if (is.atomic(column)) c(unclass(column))
}

model_records <- function(model) {
  run <- list2env(list(records = list()))
  record_it <- switch(class(model)[1],
    train = record_train,
    preProcess = record_preprocessing,
    caretList = record_caretList,
    caretStack = ,
    caretEnsemble = record_caretStack,
    resamples = record_resamples,
    diff.resamples = record_diff.resamples,
    record_model
  )
  record_it(run, "", model)
  unquoted_records(run)
}
