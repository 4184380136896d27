"""Replaying the calls that R recorded in a user's script."""

import numpy as np

from pyref.parity.descriptions import Description
from pyref.parity.r_calls import ensembles, fits, preparing, sampling
from pyref.parity.r_calls.found import Replayer
from pyref.parity.replaying import Replayed
from pyref.protocol import Key, Results
from pyref.protocol.scripts import Call
from pyref.protocol.study import tight_name

_REPLAYERS = {**sampling.CALLS, **preparing.CALLS, **fits.CALLS, **ensembles.CALLS}
# R quotes and escapes an odd name in a term, once or twice, so both sides drop all that.
_QUOTING = str.maketrans("\n\r\t", "nrt", "`\\")


def replay(call: Call, uses: Replayer | None, n_jobs: int = 1) -> Replayed:
    found = (uses or _REPLAYERS[call.function])(call, n_jobs)
    results = Results("Python", {}, "")
    for step, description in {
        call.function: found.own,
        tight_name(call.function): found.twin,
    }.items():
        add_description(results, step, description or {})
    return Replayed(results, found.uses)


def add_description(results: Results, step: str, description: Description) -> None:
    for quantity, parts in description.items():
        for part, values in parts.items():
            is_text = part == "names" and np.asarray(values).dtype.kind in "OU"
            plain = [name.translate(_QUOTING) for name in values] if is_text else values
            results.add(Key(step, quantity, part), plain)
