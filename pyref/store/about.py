"""What a model file says of its model."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from pyref.store.container import damaged


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)


class Quantity(_Record):
    """An input or a target. `low` and `high` are its training range, where that is known."""

    name: str
    kind: Literal["number", "logical", "factor", "ordered"] = "number"
    levels: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        if self.low is not None and self.high is not None:
            return f"{self.name}: {self.low:.6g} to {self.high:.6g}"
        if self.kind == "number":
            return f"{self.name}: range not known"
        return f"{self.name}: {', '.join(self.levels) or 'true or false'}"


class About(_Record):
    kind: str
    inputs: tuple[Quantity, ...]
    by_position: bool
    """Whether the inputs had no names in training, and so are found by their order."""
    targets: tuple[Quantity, ...]
    holds_training_rows: bool
    pyref_version: str
    provenance: dict[str, JsonValue]

    @classmethod
    def parse(cls, line: bytes) -> Self:
        try:
            return cls.model_validate_json(line)
        except ValidationError as error:
            raise damaged(f"its description is not valid ({error.errors()[0]['msg']})") from None

    def __str__(self) -> str:
        lines = [f"Kind: {self.kind}", "Inputs, by position:" if self.by_position else "Inputs:"]
        lines += [f"  {each}" for each in self.inputs]
        if self.targets:
            lines += ["Predicts:", *(f"  {each}" for each in self.targets)]
        lines.append(f"Holds training rows: {'yes' if self.holds_training_rows else 'no'}")
        return "\n".join(lines + [f"{name}: {value}" for name, value in self.provenance.items()])
