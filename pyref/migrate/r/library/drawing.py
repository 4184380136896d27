"""Seeds and draws."""

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.writing import expression


@function("set.seed", "seed, kind, normal.kind, sample.kind", draws=True)
def set_seed(t: Translator, call: Arguments) -> Value:
    code = expression("rng.set_seed(seed)", rng=t.rng, seed=call.value("seed").code)
    return Value(code, kinds.NULL, is_visible=False)
