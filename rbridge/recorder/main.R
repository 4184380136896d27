# Runs a user's script as Rscript would, and records its modelling calls. The settings come by
# environment variable, so that the script sees no command line of ours.

local(envir = new.env(parent = baseenv()), {
  setting <- function(name) Sys.getenv(paste0("PYREF_", name))
  for (part in c("host", "replacing", "files", "side_effects", "observing", "uses", "functions", "variables")) {
    sys.source(file.path(setting("RECORDER"), paste0(part, ".R")), environment())
  }

  run_script <- function(path) {
    options(keep.source = TRUE)
    top$place <- list(path, 0L)
    statements <- parse(path, encoding = "UTF-8")
    for (i in seq_along(statements)) {
      top$place <- list(path, attr(statements, "srcref")[[i]][1])
      result <- withVisible(eval(statements[i], globalenv()))
      if (result$visible) print(result$value)
    }
    end_script()
  }

  redirect_files()
  switch_off_side_effects()
  observe_functions()
  mend_methods()
  if (keeps_variables) watch_seeding()
  if (setting("IS_TIGHT") == "True") tighten_kernlab()
  install_replacements()
  suppressWarnings(RNGkind(sample.kind = setting("SAMPLE_KIND")))
  set.seed(if (nzchar(setting("SEED"))) as.integer(setting("SEED")))
  top$unseeded <- if (!nzchar(setting("SEED"))) current_stream()
  withCallingHandlers(
    run_script(setting("SCRIPT")),
    error = function(error) ask("error", conditionMessage(error))
  )
})
