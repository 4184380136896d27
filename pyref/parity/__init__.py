"""The Python engine, the stage-by-stage comparison, and stored references."""

from pyref.parity.comparison import Cause, Check, Comparison, compare
from pyref.parity.diagnosis import diagnose
from pyref.parity.pinning import with_splits_of
from pyref.parity.references import read_reference, write_reference

__all__ = [
    "Cause",
    "Check",
    "Comparison",
    "compare",
    "diagnose",
    "read_reference",
    "with_splits_of",
    "write_reference",
]
