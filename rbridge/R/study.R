# Running a study's steps in one random stream. Rows arrive and leave as zero-based positions.

run_study <- function(study, columns, cores) {
  use_cores(cores)
  # Loading a package may draw random numbers, so all are loaded before the seed is set.
  for (package in c(required_packages, packages_of(study$steps))) load_package(package)

  run <- new.env()
  run$table <- as_data_frame(columns)
  run$training <- run$test <- run$table
  run$stand_ins <- find_stand_ins(run$table)
  run$records <- run$models <- list()
  record(run, "data", "table", unlist(lapply(run$table, as.double), use.names = FALSE))

  suppressWarnings(RNGkind("Mersenne-Twister", "Inversion", study$sample_kind))
  set.seed(study$seed)
  for (step in study$steps) run_step(run, step)
  run$records
}

as_data_frame <- function(columns) {
  decode <- function(column) {
    values <- replace(column$values, is.nan(column$values), NA)
    switch(column$kind,
      number = values,
      logical = as.logical(values),
      factor(column$levels[values], column$levels, ordered = column$kind == "ordered")
    )
  }
  list2DF(stats::setNames(lapply(columns, decode), vapply(columns, `[[`, "", "name")))
}

record <- function(run, step, quantity, values, part = "") {
  run$records[[length(run$records) + 1]] <- list(c(step, quantity, part), values)
}

record_parts <- function(run, step, quantity, parts) {
  for (part in names(parts)) record(run, step, quantity, parts[[part]], part)
}

run_step <- function(run, step) {
  if (step$kind == "reseed") {
    return(set.seed(step$seed))
  }
  perform <- switch(step$kind,
    draw = run_draw,
    partition = run_partition,
    split = run_split,
    train = run_train,
    fit = run_fit,
    equation = run_equation,
    stack = run_stack,
    support_vectors = run_support_vectors,
    "repeat" = run_repeat
  )
  before <- get(".Random.seed", globalenv())
  tryCatch(
    suppressWarnings(perform(run, step)),
    error = function(error) stop("step '", step$name, "': ", conditionMessage(error), call. = FALSE)
  )
  record(run, step$name, "stream", as.double(get(".Random.seed", globalenv())))
  if (!is.null(step[["tolerance"]])) record(run, step$name, "tolerance", step$tolerance)
  if (step$is_twin) assign(".Random.seed", before, globalenv())
}

run_repeat <- function(run, step) {
  is_score <- function(entry) entry[[1]][2] %in% c("tolerance", "spread", "metric")
  run_round <- function(held_out) {
    inner <- list2env(as.list(run))
    inner$records <- list()
    if (!is.null(held_out)) use_training_rows(inner, seq_len(nrow(run$table))[-held_out])
    for (inner_step in step$steps) run_step(inner, inner_step)
    Filter(is_score, inner$records)
  }
  run_seed <- function(seed) {
    set.seed(seed)
    folds <- step[["folds"]]
    lapply(if (is.null(folds)) list(NULL) else caret::createFolds(run$table[[folds$column]], folds$k), run_round)
  }
  rounds <- do.call(c, lapply(step$seeds, run_seed))
  for (i in seq_along(rounds[[1]])) {
    key <- rounds[[1]][[i]][[1]]
    scores <- vapply(rounds, function(records) records[[i]][[2]], 0)
    record(run, paste0(step$name, ": ", key[1]), key[2], scores, key[3])
  }
}

# Arguments arrive under Python's names. R's use dots, except for these.
r_arguments <- function(arguments) {
  irregular <- c(
    n_perm = "nPerm", return_train = "returnTrain", index_out = "indexOut",
    save_predictions = "savePredictions", return_resamp = "returnResamp",
    selection_function = "selectionFunction", adjust_endspan = "Adjust.endspan",
    initial_window = "initialWindow", fixed_window = "fixedWindow",
    summary_function = "summaryFunction", prediction_bounds = "predictionBounds",
    pre_proc_options = "preProcOptions", range_bounds = "rangeBounds", pca_comp = "pcaComp",
    freq_cut = "freqCut", unique_cut = "uniqueCut", num_unique = "numUnique"
  )
  given <- names(arguments)
  stats::setNames(arguments, ifelse(given %in% names(irregular), irregular[given], chartr("_", ".", given)))
}
