"""Every parity case, defined once: a table, and a study to run on it."""

from pyref.core.families import import_families

CASES = [case for family in import_families(__name__) for case in getattr(family, "CASES", [])]
