"""What replaying one call gives, and the stream that it draws from."""

from collections.abc import Callable
from typing import NamedTuple

from pyref.parity.descriptions import Description
from pyref.protocol.scripts import Call
from pyref.random import RRandom


class Found(NamedTuple):
    own: Description
    uses: "Replayer | None" = None
    """Replays the later calls on what this one returned."""
    twin: Description | None = None
    """The same, with an iterative solver made tight."""


Replayer = Callable[[Call, int], Found]
"""Given the call and the number of workers."""


class _InterruptedStream(RRandom):
    """R evaluates `trControl`, which may draw, after `train` has drawn its resamples' seed."""

    resumed: RRandom | None = None

    def with_seed(self, seed: int) -> RRandom:
        if self.resumed:
            self.state[:], self.resumed = self.resumed.state, None
        return super().with_seed(seed)


def stream_of(call: Call) -> RRandom:
    start, resumed = (call.inputs[name] for name in ("stream", "resumed"))
    stream = _InterruptedStream.from_random_seed(start)
    stream.resumed = RRandom.from_random_seed(resumed) if len(resumed) else None
    return stream


def stream_after(call: Call, rng: RRandom) -> Description:
    return {"stream": {"": rng.random_seed}} if call.inputs["compares_stream"] else {}
