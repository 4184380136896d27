# R's models paste names and levels into code, each with its own faults for unusual ones. So in a
# study they see plain stand-ins, and the names of their terms are put back afterwards.

# Each unusual name or level, under its stand-in.
find_stand_ins <- function(table) {
  is_plain <- function(text) grepl("^[A-Za-z0-9._]+\\z", text, perl = TRUE)
  columns <- names(table)
  is_name <- is_plain(columns) & !startsWith(columns, ".")
  is_name[is_name] <- make.names(columns[is_name]) == columns[is_name]
  levels <- as.character(unlist(lapply(table, levels)))
  unusual <- unique(c(columns[!is_name], levels[!is_plain(levels)]))
  prefix <- "pyref_"
  while (any(grepl(prefix, c(columns, levels), fixed = TRUE))) prefix <- paste0(prefix, "x")
  stats::setNames(unusual, sprintf("%s%d_", prefix, seq_along(unusual)))
}

stood_in <- function(texts, stand_ins) {
  found <- match(texts, stand_ins)
  replace(texts, !is.na(found), names(stand_ins)[found[!is.na(found)]])
}

rewritten <- function(texts, pattern, rewrite) {
  found <- gregexpr(pattern, texts, perl = TRUE)
  regmatches(texts, found) <- lapply(regmatches(texts, found), rewrite)
  texts
}

with_own_names <- function(texts, stand_ins) {
  if (!length(stand_ins)) {
    return(texts)
  }
  rewritten(texts, paste(names(stand_ins), collapse = "|"), function(found) unname(stand_ins[found]))
}

# The formula's text has passed pyref's grammar. R's parser sees none of its unusual names.
plain_formula <- function(text, stand_ins) {
  escapes <- c("\\n" = "\n", "\\r" = "\r", "\\t" = "\t", "\\\\" = "\\", "\\`" = "`")
  plain <- function(token) {
    if (startsWith(token, "`")) {
      name <- substring(token, 2, nchar(token) - 1)
      return(stood_in(rewritten(name, "\\\\.", function(found) unname(escapes[found])), stand_ins))
    }
    if (grepl("^(\\.\\z|\\.?[0-9])|\\(\\z", token, perl = TRUE)) token else stood_in(token, stand_ins)
  }
  number <- "(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
  tokens <- paste0("(*UCP)`(?:[^`\\\\]|\\\\.)*+`|", number, "|[\\w.]+(?:\\s*\\()?")
  text <- rewritten(text, tokens, function(found) vapply(found, plain, "", USE.NAMES = FALSE))
  as_formula(gsub("(*UCP)\\s", " ", text, perl = TRUE))
}

# A step's formula, with a function that gives any rows of the table as its model should see them.
model_view <- function(run, text) {
  formula <- plain_formula(text, run$stand_ins)
  renamed <- function(table) stats::setNames(table, stood_in(names(table), run$stand_ins))
  terms <- stats::terms(formula, data = renamed(run$table))
  variables <- as.list(attr(terms, "variables"))[-1]
  in_terms <- variables[rowSums(as.matrix(attr(terms, "factors"))) > 0]
  used <- unlist(lapply(c(variables[1], in_terms), all.vars))

  view <- function(table) {
    table <- renamed(table)
    # A column that the formula only takes away would still stop R if it had gaps.
    for (name in setdiff(names(table), used)) table[[name]] <- numeric(nrow(table))
    for (name in names(Filter(is.factor, table))) {
      levels(table[[name]]) <- stood_in(levels(table[[name]]), run$stand_ins)
    }
    table
  }
  list(
    formula = formula, training = view(run$training), test = view(run$test),
    target_of = function(table) model_data(formula, view(table))$y
  )
}
