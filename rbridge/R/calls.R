# Reading back the calls that the recorder wrote, one at a time, as plain inputs and as records.

# Each level holds the files that it has yet to read, and its latest call with that call's inputs.
open_recording <- function(folder) list2env(list(folder = folder, levels = list(new_level("calls"))))

new_level <- function(files, parent = NULL) list2env(list(files = files, parent = parent))

# A file is removed once it is read. A script that was stopped may have left half a record.
next_record <- function(folder, level) {
  while (length(level$files) > 0) {
    path <- file.path(folder, level$files[1])
    if (file.exists(path)) {
      if (is.null(level$connection)) level$connection <- file(path, "rb", raw = TRUE)
      entry <- tryCatch(unserialize(level$connection, function(name) globalenv()), error = function(error) NULL)
      if (!is.null(entry)) {
        return(entry)
      }
      close(level$connection)
      level$connection <- NULL
      unlink(path)
    }
    level$files <- level$files[-1]
  }
}

next_call <- function(reader, depth) {
  level <- reader$levels[[depth]]
  level$call <- call <- next_record(reader$folder, level)
  if (is.null(call)) {
    # What is left belongs to models that no recorded call returned.
    level$files <- if (depth == 1) list.files(reader$folder, "^uses-")
    return(if (length(level$files) > 0) next_call(reader, depth))
  }
  level$twin <- NULL
  reader$levels[[depth + 1]] <- new_level(call[["uses"]], level)
  found <- tryCatch(
    list(inputs = level$inputs <- call_inputs(call, level$parent)),
    error = function(error) list(obstacle = conditionMessage(error))
  )
  has_uses <- any(file.exists(file.path(reader$folder, call[["uses"]])))
  c(list(file = call$place[[1]], line = call$place[[2]], name = call$name, has_uses = has_uses), found)
}

# What the latest call at that depth returned.
call_outcome <- function(reader, depth) {
  level <- reader$levels[[depth]]
  run <- list2env(list(records = list()))
  record_outcome <- family_function("outcome_of_", level$call$name, outcome_of_model)
  suppressWarnings(record_outcome(run, level$call$name, level$call$result, level))
  unquoted_records(run)
}

unquoted_records <- function(run) {
  lapply(run$records, function(entry) {
    if (entry[[1]][3] == "names") entry[[2]] <- chartr("\n\r\t", "nrt", unquoted(entry[[2]]))
    entry
  })
}
