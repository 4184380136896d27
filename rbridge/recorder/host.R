# Talking to the Python process that hosts the script, and finding the line that it has reached.

host_folder <- setting("HOST")
top <- new.env()
plain <- mget(c("file", "file.exists", "quit"), baseenv())

# The innermost statement of the user's own files that is running.
current_place <- function() {
  calls <- sys.calls()
  for (i in rev(seq_along(calls))) {
    reference <- attr(calls[[i]], "srcref")
    file <- attr(reference, "srcfile")
    if (inherits(file, "srcfilecopy") && plain$file.exists(file$filename)) {
      return(list(file$filename, reference[[1]]))
    }
  }
  top$place
}

# Nothing stays open, since scripts call closeAllConnections.
ask <- function(verb, text = "") {
  fields <- c(verb, unlist(current_place()), enc2utf8(paste(text, collapse = " ")))
  requests <- fifo(file.path(host_folder, "requests"), "wb", blocking = TRUE)
  writeLines(paste(gsub("[\t\r\n]+", " ", fields, useBytes = TRUE), collapse = "\t"), requests, useBytes = TRUE)
  close(requests)
  answers <- fifo(file.path(host_folder, "answers"), "r", blocking = TRUE)
  on.exit(close(answers))
  answer <- readLines(answers, 1)
  if (startsWith(answer, "error")) stop(substring(answer, 7), call. = FALSE)
  substring(answer, 4)
}

note <- function(...) invisible(ask("note", paste0(...)))

# Environments are left out: that of a formula can hold all of the script's data.
append_record <- function(file, record) {
  connection <- plain$file(file.path(host_folder, file), "ab", raw = TRUE)
  on.exit(close(connection))
  writeBin(serialize(record, NULL, xdr = FALSE, refhook = function(reference) ""), connection)
}
