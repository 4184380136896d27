# What the engine needs of R, and what R can tell about itself.

required_packages <- c("caret", "randomForest", "gbm", "earth", "kernlab")

optional_packages <- c("glmnet", "elasticnet", "pls", "rpart", "ipred", "nnet", "xgboost", "Cubist", "caretEnsemble")

# A required package that is not installed has the version "".
engine_versions <- function() {
  version_of <- function(package) {
    if (nzchar(system.file(package = package))) utils::packageDescription(package)$Version else ""
  }
  # caret visits strata in the order of their labels, so the collation can change the folds.
  invisible(sort(letters))
  collation <- Sys.getlocale("LC_COLLATE")
  if (capabilities("ICU")) collation <- paste0(collation, ", ICU ", icuGetCollate())
  c(
    R = as.character(getRversion()),
    vapply(required_packages, version_of, ""),
    Filter(nzchar, vapply(optional_packages, version_of, "")),
    collation = collation
  )
}

packages_of <- function(steps) {
  unlist(lapply(steps, function(step) {
    if (step$kind == "repeat") {
      packages_of(step$steps)
    } else if (!is.null(step[["method"]])) {
      caret::getModelInfo(step$method, regex = FALSE)[[1]]$library
    }
  }))
}

load_package <- function(package) {
  if (!suppressMessages(requireNamespace(package, quietly = TRUE))) {
    stop("R lacks a package. In R, run install.packages(\"", package, "\").", call. = FALSE)
  }
}

use_cores <- function(cores) {
  if (cores > 1 && requireNamespace("doParallel", quietly = TRUE)) {
    doParallel::registerDoParallel(cores = cores)
  } else {
    foreach::registerDoSEQ()
  }
}

shipped_dataset <- function(name, package) {
  home <- new.env()
  utils::data(list = name, package = package, envir = home)
  home[[name]]
}
