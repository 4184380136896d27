"""The vectors that R saves in a short form (ALTREP), written out."""

import numpy as np

from pyref.core.errors import require_count
from pyref.core.labels import as_character
from pyref.store.r_files.limits import Allowance
from pyref.store.r_files.objects import RObject


def expanded(form: str, state: RObject, allowance: Allowance) -> RObject:
    if form in ("compact_intseq", "compact_realseq"):
        length, first, step = state.integers().tolist()
        allowance.spend(8 * require_count("The length of a sequence", length, 0))
        values = np.arange(first, first + length * step, step)[:length]
        is_integer = form == "compact_intseq"
        return RObject("integer", values) if is_integer else RObject("double", values.astype(float))
    if form == "deferred_string":
        numbers, penalty = state[0], state[1].item()
        allowance.spend_on_objects(len(numbers))
        is_integer = numbers.type == "integer"
        values = numbers.numbers().ravel(order="F")
        return RObject("character", [_text(x, is_integer, penalty) for x in values.tolist()])
    if form.startswith("wrap_"):
        return RObject(state[0].type, state[0].data)
    if form == "XGBAltrepPointerClass":  # a booster, which saves itself as bytes
        return RObject("list", [state])
    return RObject(f"vector of the ALTREP class {form}")


def _text(number: float, is_integer: bool, penalty: int) -> str | None:
    """`penalty` is R's option scipen: how much longer than scientific notation fixed may be."""
    if np.isnan(number):
        # R's NA is the NaN whose low word is 1954.
        is_na = is_integer or np.float64(number).view(np.int64) & 0xFFFFFFFF == 1954
        return None if is_na else "NaN"
    if is_integer:
        return str(int(number))
    shortest = as_character(number).replace("inf", "Inf")
    if "e" not in shortest:
        return shortest
    fixed = np.format_float_positional(float(shortest), trim="-")
    return fixed if len(fixed) <= len(shortest) + penalty else shortest
