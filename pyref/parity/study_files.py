"""Study files: a user's data, split and models as short TOML, turned into a `Study`.

The split and then each model start from the seed. So the models share their folds, none depends on
another, and giving the splits outright changes no number.
"""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from pyref.caret.methods import METHODS, find_method
from pyref.caret.partitions import all_but
from pyref.core.errors import InputError
from pyref.core.expressions import Variable
from pyref.core.formula import Formula
from pyref.parity.pinning import folds_in
from pyref.parity.splits import Fold, Splits
from pyref.parity.study_data import read_data
from pyref.parity.study_format import Sections
from pyref.parity.study_models import NETWORK, SUPPORT_VECTORS, Model, ModelReader, advice_on_keys
from pyref.parity.study_splits import plan_split
from pyref.parity.toml_source import TomlSource
from pyref.protocol import Engine, Key, Networks, Reseed, Results, Split, Step, Study, Train
from pyref.protocol.scripts import Note, Place
from pyref.protocol.study import tight_name

_STREAMS = {"R": "R", "Octave": "MATLAB"}
"""By the engine's label. Python has both."""


@dataclass(frozen=True, eq=False)
class StudyFile:
    path: Path
    data_path: Path
    study: Study
    table: pd.DataFrame
    """The columns that the study uses, indexed by their lines in the data file."""
    sections: Sections
    response: Variable
    splits: Splits
    """With folds only if they came from a file."""
    notes: list[Note]

    @property
    def title(self) -> str:
        return self.sections.head.title or self.path.stem

    @property
    def inputs(self) -> list[Path]:
        """Every file that was read."""
        split = self.sections.split
        imported = [self.sections.file(split.file)] if split and split.file else []
        return [self.path, self.data_path, *imported]

    @property
    def models(self) -> list[Model]:
        return [step for step in self.study.steps if isinstance(step, Model)]

    @property
    def has_splits(self) -> bool:
        """Whether there is a split, or are folds, that all the models share."""
        is_tuned = any(isinstance(m, Train) and m.control.has_folds for m in self.models)
        return self.splits.holds_rows_out or is_tuned

    def place(self, *key: str) -> Place:
        return self.sections.source.place(*key)

    def study_for(self, engine: Engine, model: Model | None = None) -> Study:
        """The study, or one model of it, as `engine` takes it. An SVR suits either stream."""
        steps = self.study.steps
        if model:
            split = [step for step in steps if isinstance(step, Split)]
            steps = _steps(self.study.seed, split[0] if split else None, [model])
        stream = _STREAMS.get(engine.label, self.study.stream)
        for step in steps:
            if stream != self.study.stream and isinstance(step, Train | Networks):
                method, other = (
                    (step.method, "r") if isinstance(step, Train) else (NETWORK, "octave")
                )
                reason = f"{engine.label} has no {method}. Use the engine python or {other}."
                raise self.sections.source.mistake(("models", step.name, "method"), reason)
        return self.study.model_copy(update={"stream": stream, "steps": steps})

    def splits_in(self, results: Results) -> Splits:
        """The split and the folds that an engine used."""
        splits = self.splits
        if Key("split", "rows") in results.records:
            splits = replace(splits, training=results.values("split", "rows").astype(np.int64))
        tuned = [
            model
            for model in self.models
            if isinstance(model, Train) and Key(model.name, "folds", "rows") in results.records
        ]
        if splits.folds or not tuned:
            return splits
        training = folds_in(results, tuned[0].name)
        if tuned[0].control.method == "timeslice":  # which holds out the same number each time
            held_out = results.values(tuned[0].name, "folds", "held out").astype(np.int64)
            tests = np.split(held_out, len(training))
        else:
            tests = [all_but(rows, len(splits.training)) for rows in training]
        return replace(splits, folds=tuple(map(Fold, training, tests)))


def read_study(path: str | PathLike[str]) -> StudyFile:
    """Read a study file and its data. A mistake raises `InputError`, with its key and line."""
    source = TomlSource(Path(path))
    sections = Sections.of(source, advice_on_keys())
    sampler = _sampler(sections)
    table, notes = read_data(sections)
    response = _response(sections, table)
    splits, split = plan_split(sections, table, sampler)
    models = [ModelReader(sections, table, splits, name).step() for name in sections.models]
    _check_use(sections, splits, models)
    study = Study(
        seed=sections.head.seed,
        stream="MATLAB" if sampler == "MATLAB" else "R",
        sample_kind="Rounding" if sampler == "Rounding" else "Rejection",
        steps=_steps(sections.head.seed, split, models),
    )
    return StudyFile(
        path=source.path,
        data_path=sections.file(sections.data.file),
        study=study,
        table=table,
        sections=sections,
        response=response,
        splits=splits,
        notes=[Note(source.place("data", "drop_incomplete"), text) for text in notes],
    )


def _steps(seed: int, split: Split | None, models: list[Model]) -> list[Step]:
    """Only caret's models follow a `Split`; the others hold their rows."""
    is_followed = any(isinstance(model, Train) for model in models)
    steps: list[Step] = [split] if split and is_followed else []
    for model in models:
        steps += [Reseed(seed=seed), model]
    return steps


def _sampler(sections: Sections) -> str:
    source, methods = sections.source, {name: m.method for name, m in sections.models.items()}
    sampler = sections.head.sampler or ("MATLAB" if NETWORK in methods.values() else "Rejection")
    for name, method in methods.items():
        if name in ("", "data", "split", *map(tight_name, methods)):
            raise source.mistake(("models", name), "This name is taken. Choose another.")
        with source.at("models", name, "method"):
            if method not in (NETWORK, SUPPORT_VECTORS):
                find_method(method, also=(NETWORK, SUPPORT_VECTORS))
            if method in METHODS and sampler == "MATLAB":
                raise InputError(
                    f"{method} draws from R's stream, but this study is in MATLAB's, for a "
                    "network or by its sampler. Put caret's models in a file of their own."
                )
        if method == NETWORK and sampler != "MATLAB":
            raise source.mistake(("sampler",), "Remove it: a network draws from MATLAB's stream.")
    return sampler


def _response(sections: Sections, table: pd.DataFrame) -> Variable:
    """All models share it, or their folds and scores would not compare."""
    with sections.source.at("formula"):
        response = Formula.parse(sections.head.formula, list(table)).response
    for name in sections.models:
        text, key = sections.formula_of(name)
        if Formula.parse(text, list(table)).response != response:
            raise sections.source.mistake(key, f"Keep the study's response, {response.name}.")
    return response


def _check_use(sections: Sections, splits: Splits, models: list[Model]) -> None:
    """Nothing that the study gives may go unused."""
    mistake, is_tuned = sections.source.mistake, any(isinstance(model, Train) for model in models)
    if sections.head.resampling is not None and not is_tuned:
        raise mistake(("resampling",), "Remove it: only caret's models are resampled.")
    if splits.folds and not is_tuned:
        raise mistake(("split", "file"), "It holds folds, but only caret's models are resampled.")
    if splits.validation.size and is_tuned:
        raise mistake(("split", "file"), "It holds validation rows, which caret has no use for.")
