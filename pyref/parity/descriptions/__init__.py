"""What the Python engine records of a fitted model. Each module registers its own kinds."""

from pyref.core.families import import_families
from pyref.parity.descriptions.registry import Description, describe
from pyref.parity.descriptions.tuning import describe_folds

__all__ = ["Description", "describe", "describe_folds"]

import_families(__name__)
