"""MATLAB's own functions. Importing a module enters its functions in the tables of `calls`."""

from pyref.migrate.matlab.library import files, models, numbers, plots, properties, session

__all__ = ["files", "models", "numbers", "plots", "properties", "session"]
