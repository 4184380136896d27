# Sending reads and writes to the scratch folder. Nearly every reader in R opens a connection, or
# first asks about its file through one of a few functions of base.

system_folders <- paste0(c(R.home(), .libPaths(), tempdir(), "/dev", "/proc", "/sys", "/etc", "/usr"), "/")
written <- new.env()

is_users_path <- function(path) {
  !is.na(path) && !path %in% c("", "stdin", "clipboard") && !any(startsWith(path, system_folders)) &&
    nchar(path, "bytes") < 1000 && !grepl("[\t\r\n]", path, useBytes = TRUE)
}

path_to_read <- function(path) {
  if (!is_users_path(path) || (plain$file.exists(path) && is.null(written[[path]]))) {
    return(path)
  }
  found <- ask("read", path)
  if (nzchar(found)) found else path
}

paths_to_read <- function(paths) {
  if (is.character(paths)) paths[] <- vapply(paths, path_to_read, "")
  paths
}

# A connection made with no mode may be read or written later.
path_to_open <- function(path, mode) {
  if (!is.character(path) || length(path) != 1 || !is_users_path(path)) {
    return(path)
  }
  if (is_address(path)) {
    return(in_place_of_download(path))
  }
  if (mode %in% c("r", "rt", "rb")) {
    return(path_to_read(path))
  }
  if (!startsWith(mode, "w")) ask("read", path)
  written[[path]] <- TRUE
  ask("write", path)
}

is_address <- function(path) grepl("^(https?|ftps?)://", path, useBytes = TRUE)

in_place_of_download <- function(address) {
  found <- ask("read", sub("[?#].*", "", address))
  if (!nzchar(found)) {
    stop("Downloads are switched off. Save ", address, " in the folder named by --data-dir.", call. = FALSE)
  }
  found
}

redirect_files <- function() {
  replace_everywhere("base", c("file", "gzfile", "bzfile", "xzfile"), function(original, name) {
    with_prelude(original, bquote(description <- .(path_to_open)(description, open)))
  })
  replace_everywhere("base", "normalizePath", function(original, name) {
    with_prelude(original, bquote(path <- .(paths_to_read)(path)))
  })
  replace_everywhere("base", "file.exists", function(original, name) {
    function(...) original(paths_to_read(c(...)))
  })
  replace_everywhere("base", "file.info", function(original, name) {
    function(..., extra_cols = TRUE) original(paths_to_read(c(...)), extra_cols = extra_cols)
  })
  # fread checks its file by one name and opens it by another.
  replace_for_script("data.table", "fread", function(original, name) {
    with_prelude(original, bquote(if (is.null(file)) input <- .(paths_to_read)(input) else file <- .(paths_to_read)(file)))
  })

  open_address <- function(original, name) {
    function(description, open = "", ...) file(description, open)
  }
  replace_everywhere("base", "url", open_address)
  replace_everywhere("curl", "curl", open_address)
  download <- function(original, name) {
    function(url, destfile, ...) {
      file.copy(in_place_of_download(url), path_to_open(destfile, "w"), overwrite = TRUE)
      invisible(0L)
    }
  }
  replace_everywhere("utils", "download.file", download)
  replace_everywhere("curl", "curl_download", download)
}
