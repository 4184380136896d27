# Reading back the calls that the recorder wrote, one at a time, as plain inputs and as records.

open_recording <- function(folder) list2env(list(folder = folder, files = "calls", connections = list()))

# The next record in one of `files`, each of which is removed once read. A script that was stopped
# may have left half a record.
next_record <- function(reader, queue) {
  while (length(reader[[queue]]) > 0) {
    path <- file.path(reader$folder, reader[[queue]][1])
    if (file.exists(path)) {
      if (is.null(reader$connections[[path]])) reader$connections[[path]] <- file(path, "rb", raw = TRUE)
      entry <- tryCatch(unserialize(reader$connections[[path]], function(name) globalenv()), error = function(error) NULL)
      if (!is.null(entry)) {
        return(entry)
      }
      close(reader$connections[[path]])
      reader$connections[[path]] <- NULL
      unlink(path)
    }
    reader[[queue]] <- reader[[queue]][-1]
  }
}

next_call <- function(reader) {
  reader$call <- call <- next_record(reader, "files")
  if (is.null(call)) {
    reader$files <- list.files(reader$folder, "^uses-")
    return(if (length(reader$files) > 0) next_call(reader))
  }
  reader$uses <- call[["uses"]]
  reader$twin <- NULL
  summary_of(call, {
    if (call$name == "predict") stop("Its ", call$kind, " model did not come from a call that can be checked.")
    if (is.null(call[["result"]])) stop("pyref does not have ", call$name, ".")
    reader$inputs <- call_inputs(call)
  })
}

next_use <- function(reader) {
  reader$use <- use <- next_record(reader, "uses")
  if (!is.null(use)) summary_of(use, reader$use_inputs <- prediction_inputs(use, reader$call))
}

summary_of <- function(call, inputs) {
  found <- tryCatch(list(inputs = inputs), error = function(error) list(obstacle = conditionMessage(error)))
  c(list(file = call$place[[1]], line = call$place[[2]], name = call$name), found)
}

# What the latest call or prediction returned.
call_outcome <- function(reader, is_use) {
  run <- list2env(list(records = list()))
  suppressWarnings(if (is_use) record_use(run, reader) else record_call(run, reader))
  lapply(run$records, function(entry) {
    if (entry[[1]][3] == "names") entry[[2]] <- chartr("\n\r\t", "nrt", gsub("[`\\]", "", entry[[2]]))
    entry
  })
}

record_call <- function(run, reader) {
  call <- reader$call
  inputs <- reader$inputs
  step <- call$name
  if (!is.null(inputs[["x"]])) {
    record(run, step, "table", unlist(lapply(c(inputs$x, list(inputs$y)), as.double), use.names = FALSE))
    record_fit(run, step, call$result, inputs$y)
    if (is_kernlab(call$result)) {
      reader$twin <- tight_twin(call, inputs)
      record_fit(run, paste(step, "(tight)"), reader$twin, inputs$y)
      record_tolerances(run, step, inputs)
    }
  } else if (!is.null(inputs$arguments[["obs"]])) {
    record(run, step, "spread", stats::sd(c(inputs$arguments$obs, recursive = TRUE), na.rm = TRUE))
    scores <- c(call$result)
    if (step != "postResample") names(scores) <- sub("R2", "Rsquared", step)
    record_parts(run, step, "metric", as.list(scores))
  } else {
    record_rows(run, step, call$result)
  }
  if (!is.null(call[["stream_after"]])) record(run, step, "stream", as.double(call$stream_after))
}

record_fit <- function(run, step, model, y) {
  record(run, step, "spread", stats::sd(y))
  if (inherits(model, "train")) record_train(run, step, model) else record_model(run, step, model)
}

record_rows <- function(run, step, rows) {
  if (is.matrix(rows)) rows <- lapply(asplit(rows, 2), c)
  if (!is.list(rows)) {
    record(run, step, "folds", match(rows, sort(unique(rows))), "fold of each row")
  } else if (step == "createDataPartition") {
    record(run, step, "rows", unlist(rows, use.names = FALSE) - 1)
  } else {
    record_folds(run, step, rows)
  }
}

record_use <- function(run, reader) {
  newdata <- reader$use_inputs$newdata
  record(run, "predict", "spread", stats::sd(reader$inputs$y))
  record(run, "predict", "prediction", by_row(reader$use$result, if (is.null(newdata)) reader$inputs$x else newdata))
  if (!is.null(reader$twin)) {
    record(run, "predict (tight)", "spread", stats::sd(reader$inputs$y))
    record(run, "predict (tight)", "prediction", predict_by_twin(reader$twin, reader$inputs, reader$use_inputs))
    record_tolerances(run, "predict", reader$inputs)
  }
}

# R drops incomplete rows from some predictions, and pads others with rows that the fit left out.
by_row <- function(predicted, x) {
  predicted <- c(as.matrix(predicted))
  complete <- stats::complete.cases(x)
  if (length(predicted) %% nrow(x) != 0 && sum(!is.na(predicted)) == sum(complete)) {
    replace(rep(NA_real_, nrow(x)), complete, predicted[!is.na(predicted)])
  } else {
    predicted
  }
}
