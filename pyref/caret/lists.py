"""caretEnsemble's `caretList`."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import pandas as pd

from pyref.caret.chosen import is_chosen, out_of_fold
from pyref.caret.control import TrainControl
from pyref.caret.display import Block, Shown, Table, cells
from pyref.caret.evaluation import Progress
from pyref.caret.methods import find_method
from pyref.caret.missing import read_rows
from pyref.caret.partitions import create_folds
from pyref.caret.printing import tuning_text
from pyref.caret.result import TrainResult
from pyref.caret.training import train
from pyref.core.errors import InputError, PyrefWarning
from pyref.random import RRandom, Seed, as_stream

Specification = Mapping[str, Any]
"""`caretModelSpec`: one member's own arguments for `train`, such as `method` and `tune_grid`."""

_DEFAULT_FOLDS = 5


class CaretList(Shown, Mapping[str, TrainResult]):
    """Results of `train`, by name."""

    def __init__(self, fits: Mapping[str, TrainResult]) -> None:
        if not isinstance(fits, Mapping) or not fits:
            raise InputError('Give the fits by name, as in {"forest": fit, "linear": other}.')
        for name, fit in fits.items():
            if not isinstance(name, str) or not isinstance(fit, TrainResult):
                raise InputError(f"{name!r} must be a text name for a result of train.")
        self._fits = dict(fits)

    def __getitem__(self, name: str) -> TrainResult:
        return self._fits[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fits)

    def __len__(self) -> int:
        return len(self._fits)

    def predict(self, data: Any = None) -> pd.DataFrame:
        """A column for each member. With no data, the out-of-fold predictions by row position."""
        if data is not None:
            index = data.index if isinstance(data, pd.DataFrame) else None
            return pd.DataFrame({name: fit.predict(data) for name, fit in self.items()}, index)
        first, *others = columns = [out_of_fold(name, fit) for name, fit in self.items()]
        for other in others:
            if not other.index.equals(first.index):
                raise InputError(
                    f"{first.name} and {other.name} did not hold out the same rows. "
                    "Train them with one TrainControl(index=...)."
                )
        return pd.concat(columns, axis="columns")

    def summary(self) -> pd.DataFrame:
        """Each member's resampled score at its chosen tuning, with the standard deviation."""

        def score(fit: TrainResult) -> list[Any]:
            chosen = fit.results[is_chosen(fit, fit.results)]
            return [fit.metric, *chosen.reindex(columns=[fit.metric, f"{fit.metric}SD"]).max()]

        return pd.DataFrame(map(score, self.values()), list(self), ["metric", "value", "sd"])

    def _blocks(self) -> list[Block]:
        tunings = [", ".join(tuning_text(fit)) for fit in self.values()]
        return [Table({**cells(self.summary()), "tuning": tunings}, row_names=list(self))]


def caret_list(
    x: Any,
    y: Any = None,
    *,
    data: Any = None,
    method_list: Iterable[Any] = (),
    tune_list: Mapping[str, Specification] | Sequence[Specification] = (),
    control: TrainControl | None = None,
    continue_on_fail: bool = False,
    rng: Seed = None,
    progress: Progress | None = None,
    **arguments: Any,
) -> CaretList:
    """Train several models in turn from one stream, and keep their held-out predictions.

    Parameters
    ----------
    x, y, data : as for `train`.
    method_list : methods to tune in the default way.
    tune_list : for each member, a dictionary of its own arguments for `train`. These members are
        trained first. Without names they are named after their methods.
    control : by default five folds that all members share. As in R, under a control with no
        `index` each member draws its own resamples.
    continue_on_fail : leave out a member that fails, with a warning.
    **arguments : passed to `train` for every member, unless its own say otherwise.
    """
    members, stream = _members(tune_list, method_list), as_stream(rng)
    if control is None:
        na_action = "omit" if arguments.get("na_action") == "omit" else "pass"
        rows = read_rows(x, y if data is None else data, None, na_action, can_pass=True)
        control = default_control(rows.target, stream)

    def progress_of(place: int) -> Progress | None:
        return (lambda share: progress((place + share) / len(members))) if progress else None

    fits = {}
    for place, (name, own) in enumerate(members.items()):
        given = {"x": x, "y": y, "data": data, "control": control, **arguments, **own}
        given["control"] = replace(given["control"], save_predictions="final")
        try:
            fits[name] = train(**given, rng=stream, progress=progress_of(place))
        except InputError as error:
            if not continue_on_fail:
                raise InputError(f"{name}: {error}") from error
            warnings.warn(f"{name} is left out. {error}", PyrefWarning, stacklevel=2)
    if not fits:
        raise InputError("Every member failed.")
    return CaretList(fits)


def default_control(target: Any, rng: RRandom) -> TrainControl:
    folds = create_folds(target, _DEFAULT_FOLDS, return_train=True, rng=rng)
    return TrainControl("cv", number=_DEFAULT_FOLDS, index=folds, save_predictions="final")


def _members(
    tune_list: Mapping[str, Specification] | Sequence[Specification], method_list: Iterable[Any]
) -> dict[str, Specification]:
    """By name. A method that comes again is numbered, as in rf, rf.1, rf.2."""
    methods = [method_list] if isinstance(method_list, str) else list(method_list)
    distinct = [method for place, method in enumerate(methods) if method not in methods[:place]]
    if len(distinct) < len(methods):
        warnings.warn("A repeated method in method_list is trained once.", PyrefWarning, 3)
    named = tune_list.items() if isinstance(tune_list, Mapping) else [("", s) for s in tune_list]

    members: dict[str, Specification] = {}
    for name, own in [*named, *(("", {"method": method}) for method in distinct)]:
        if not isinstance(own, Mapping) or {"rng", "progress"} & own.keys():
            raise InputError(
                "Each entry of tune_list must be a dictionary of arguments for train, other than "
                'rng and progress, as in {"forest": {"method": "rf", "ntree": 100}}.'
            )
        method = own.get("method", "rf")
        if isinstance(method, str):
            find_method(method)
        stem = name or (method if isinstance(method, str) else type(method).__name__)
        spellings = (f"{stem}.{number}" if number else stem for number in count())
        members[next(free for free in spellings if free not in members)] = own
    if not members:
        raise InputError("Give a method_list or a tune_list.")
    return members
