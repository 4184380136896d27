# What a comparison with the script's translation needs.

keeps_variables <- setting("KEEPS_VARIABLES") == "True"

end_script <- function() {
  if (keeps_variables) {
    end_unseeded_part()
    for (name in ls(globalenv(), all.names = TRUE)) {
      value <- globalenv()[[name]]
      if (name != ".Random.seed" && !is.function(value)) append_record("variables", list(name, value))
    }
  }
  ask("end")
}

end_unseeded_part <- function() {
  if (!is.null(top$unseeded) && !identical(top$unseeded, current_stream())) ask("unseeded")
  top$unseeded <- NULL
}

watch_seeding <- function() {
  replace_for_script("base", "set.seed", function(original, name) {
    with_prelude(original, bquote(.(end_unseeded_part)()))
  })
}

# Every ksvm regression ends in the method for a matrix, whoever calls it.
tighten_kernlab <- function() {
  tightening <- new.env(parent = baseenv())
  for (file in c("kernlab.R", "call_twins.R")) sys.source(file.path(dirname(setting("RECORDER")), "R", file), tightening)
  setHook(packageEvent("kernlab", "onLoad"), function(...) {
    original <- methods::getMethod(kernlab::ksvm, "matrix")@.Data
    tight <- function(x, ...) {
      model <- original(x, ...)
      if (!is.null(top$is_refining) || kernlab::type(model) != "eps-svr") {
        return(model)
      }
      top$is_refining <- TRUE
      on.exit(top$is_refining <- NULL)
      tightening$refined(model, x, (function(y, ...) y)(...), tightening$tight_tol)
    }
    methods::setMethod(kernlab::ksvm, "matrix", tight, where = new.env())
  })
}
