# Putting our functions in place of others, without touching the script's text.

makers <- new.env()
replacements <- new.env()

# For the script only: packages keep calling the original. `make` is given a promise of it.
replace_for_script <- function(package, names, make) {
  for (name in names) makers[[package]][[name]] <- make
}

replacement <- function(package, name) {
  make <- makers[[package]][[name]]
  if (is.null(make)) {
    return(getExportedValue(package, name))
  }
  key <- paste0(package, "::", name)
  if (is.null(replacements[[key]])) replacements[[key]] <- make(getExportedValue(package, name), name)
  replacements[[key]]
}

# For packages too.
replace_everywhere <- function(package, names, make) {
  force(names)
  force(make)
  patch <- function(...) {
    for (name in intersect(names, ls(asNamespace(package)))) {
      original <- asNamespace(package)[[name]]
      rebind(name, make(original, name), package, asNamespace(package))
    }
  }
  if (isNamespaceLoaded(package)) patch() else setHook(packageEvent(package, "onLoad"), patch)
}

rebind <- function(name, value, package, namespace = NULL) {
  force(value)
  attached <- paste0("package:", package)
  for (home in c(namespace, if (attached %in% search()) as.environment(attached))) {
    if (exists(name, home, inherits = FALSE)) {
      unlockBinding(name, home)
      assign(name, value, home)
      lockBinding(name, home)
    }
  }
}

install_replacements <- function() {
  shadows <- attach(NULL, name = "pyref")
  shadows[["::"]] <- function(pkg, name) {
    replacement(as.character(substitute(pkg)), as.character(substitute(name)))
  }
  for (package in c("base", back_ends)) {
    for (name in names(makers[[package]])) shadows[[name]] <- replacement(package, name)
  }
  lapply(setdiff(names(makers), "base"), function(package) {
    patch <- function(...) {
      for (name in intersect(names(makers[[package]]), getNamespaceExports(package))) {
        rebind(name, replacement(package, name), package)
      }
    }
    if (package %in% .packages()) patch()
    setHook(packageEvent(package, "attach"), patch)
  })
}

# `original` with statements run first in its own frame. A wrapper would change what match.call and
# parent.frame give it, and when its arguments are evaluated.
with_prelude <- function(original, ...) {
  changed <- original
  body(changed, environment(original)) <- as.call(c(as.name("{"), list(...), body(original)))
  attributes(changed) <- attributes(original)[setdiff(names(attributes(original)), "srcref")]
  if (isS4(original)) asS4(changed) else changed
}
