"""One module for each family of R models. `pyref.store.r_files.importers` says what they hold."""
