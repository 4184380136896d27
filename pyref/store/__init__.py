"""Saving and opening models. A file is only ever read as data."""

from pyref.store.loading import describe, load, save

__all__ = ["describe", "load", "save"]
