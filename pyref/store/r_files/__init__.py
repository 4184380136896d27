"""R's .rds and .RData files, read as data. Nothing in a file is evaluated.

rdata, the maintained reader in Python, stops at the base namespace and the unbound value, which
most saved models hold. Its parser also recurses once for each list cell and trusts every length,
so the limits here could not be added to it from outside.
"""

from pyref.store.r_files.importers import import_model
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.reading import read_model, read_objects
from pyref.store.r_files.unpacking import read_raw
from pyref.store.r_files.values import Placeholder

__all__ = ["Placeholder", "RObject", "import_model", "read_model", "read_objects", "read_raw"]
