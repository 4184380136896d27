"""`python -m benchmarks [NAME...]` rewrites the pages in results/. It needs an idle machine."""

import sys
from importlib import import_module

from pyref.core.errors import require_choice

NAMES = (
    "tuning",
    "methods",
    "fits",
    "earth",
    "networks",
    "svr",
    "recording",
    "migration",
    "loading",
    "commands",
)

for name in sys.argv[1:] or NAMES:
    require_choice("benchmark", name, NAMES)
    import_module(f"benchmarks.{name}").main()
