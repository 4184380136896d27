# What a script may not do while it is verified: install, change folder, start a cluster or draw.

back_ends <- c("doParallel", "doMC", "doSNOW", "doFuture", "snow")

# The arguments stay unevaluated, so setwd(rstudioapi::...) needs no RStudio.
switched_off <- function(value = NULL) {
  function(original, name) {
    force(name)
    function(...) {
      note(name, " was switched off.")
      invisible(value)
    }
  }
}

always <- function(substitute) function(original, name) substitute
silently_off <- always(function(...) invisible())

switch_off_side_effects <- function() {
  replace_everywhere("utils", c("install.packages", "update.packages", "remove.packages"), switched_off())
  installers <- c("install_github", "install_version", "install_cran", "install_url", "install", "pak", "pkg_install")
  for (package in c("devtools", "remotes", "BiocManager", "pak", "renv")) {
    replace_for_script(package, installers, switched_off())
  }
  replace_for_script("pacman", "p_load", function(original, name) {
    function(..., char = as.character(substitute(list(...))[-1]), install, update, character.only = FALSE) {
      invisible(vapply(if (character.only) c(...) else char, attach_if_present, TRUE))
    }
  })
  replace_for_script("base", "setwd", switched_off(getwd()))
  replace_for_script("base", c("q", "quit"), always(function(save = "default", status = 0, ...) {
    if (status == 0) end_script() else ask("error", paste("It quit with status", status))
    plain$quit("no")
  }))
  switch_off_clusters()
  switch_off_plots()
}

attach_if_present <- function(package) {
  is_attached <- require(package, character.only = TRUE, quietly = TRUE)
  if (!is_attached) note("Installing ", package, " was switched off, and it is missing.")
  is_attached
}

switch_off_clusters <- function() {
  for (package in back_ends) {
    replace_for_script(package, paste0("register", sub("do", "Do", package)), switched_off())
  }
  replace_for_script("future", "plan", switched_off())
  no_cluster <- structure(list(), class = "cluster")
  for (package in c("parallel", "snow")) {
    starters <- c("makeCluster", "makePSOCKcluster", "makeForkCluster", "makeSOCKcluster")
    replace_for_script(package, starters, switched_off(no_cluster))
    replace_for_script(package, c("stopCluster", "clusterExport", "clusterSetRNGStream"), silently_off)
    replace_for_script(package, "clusterEvalQ", always(function(cl, expr) list(eval(substitute(expr), globalenv()))))
    serial <- c("parLapply", "parLapplyLB", "clusterApply", "clusterApplyLB")
    replace_for_script(package, serial, always(function(cl, X, fun, ...) lapply(X, fun, ...)))
    replace_for_script(package, "parSapply", always(function(cl, ...) sapply(...)))
  }
  replace_everywhere("parallel", c("mclapply", "mcmapply"), function(original, name) {
    with_prelude(original, quote(mc.cores <- 1L))
  })
  replace_for_script("base", c("library", "require"), function(original, name) {
    force(original)
    function(package, ..., character.only = FALSE) {
      if (missing(package)) {
        return(original(...))
      }
      if (!character.only) package <- as.character(substitute(package))
      if (package %in% back_ends && !nzchar(system.file(package = package))) {
        note(package, " is missing, and was not needed.")
        return(invisible(require("parallel") && require("foreach")))
      }
      original(package, ..., character.only = TRUE)
    }
  })
}

# Plots are still drawn, since some spend random numbers.
switch_off_plots <- function() {
  pdf <- grDevices::pdf
  no_device <- function(...) pdf(NULL)
  options(device = no_device)
  devices <- c("pdf", "png", "jpeg", "tiff", "bmp", "svg", "postscript", "cairo_pdf", "x11", "X11", "quartz")
  replace_for_script("grDevices", devices, always(no_device))
  replace_for_script("base", c("windows", "win.graph"), always(no_device))
  replace_for_script("ggplot2", "ggsave", always(function(filename, plot = ggplot2::last_plot(), ...) print(plot)))
  replace_for_script("utils", c("View", "browseURL"), silently_off)
}

# train once attached its model's packages, and old scripts count on it. Here they go
# last on the search path, where they mask nothing.
attach_as_old_caret_did <- function(packages) {
  for (package in setdiff(packages, .packages())) {
    suppressMessages(library(package, character.only = TRUE, pos = length(search()), warn.conflicts = FALSE))
    note("Attached ", package, ", as old versions of caret did.")
  }
}
