"""caret's `preProcess`."""

from pyref.caret.preprocessing.options import Options
from pyref.caret.preprocessing.preprocessor import Preprocessor
from pyref.caret.preprocessing.recipe import Recipe, pre_process

__all__ = ["Options", "Preprocessor", "Recipe", "pre_process"]
