"""How much memory a file may claim."""

from pyref.core.errors import InputError

MOST_BYTES = 4 * 2**30
MOST_EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 2**26
"""Small files of regular data can expand far more than real models and tables do."""
BYTES_PER_OBJECT = 64
MOST_NESTING = 10_000
"""A formula nests once for each predictor that it names."""


class Allowance:
    """Counts what is claimed before it is made, so that a refusal costs little."""

    def __init__(self, file_size: int) -> None:
        self.total = min(max(MOST_EXPANSION * file_size, ALWAYS_ALLOWED_BYTES), MOST_BYTES)
        self.left = self.total

    def spend(self, n_bytes: int) -> None:
        self.left -= n_bytes
        if self.left < 0:
            raise InputError(
                f"It expands to more than {self.total // 2**20:,} MiB. The limit is "
                f"{MOST_EXPANSION} times a file's size or {ALWAYS_ALLOWED_BYTES // 2**20} MiB, "
                f"whichever is more, and never over {MOST_BYTES // 2**30} GiB."
            )

    def spend_on_objects(self, count: int) -> None:
        self.spend(count * BYTES_PER_OBJECT)
