"""What a file holds, as Python's data and pyref's models."""

from os import PathLike
from typing import Any

from pyref.core.errors import InputError, MissingExtraError, require_choice
from pyref.store.r_files.importers import import_model, is_model
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.unpacking import read_raw, refusing_damage
from pyref.store.r_files.values import Placeholder, as_python


def read_objects(path: str | PathLike[str]) -> dict[str, Any]:
    """Each object of an .RData file by name, or the one object of an .rds file under "".

    A data frame, or a matrix with names, is a DataFrame. Other vectors and matrices are arrays,
    but a factor is a Categorical and a vector with names a Series. A list is a dict if its
    names are complete and distinct. A model is pyref's, and the rest are `Placeholder`s.
    """
    objects = read_raw(path)
    with refusing_damage("It holds a damaged object"):
        return {name: as_python(saved, _model_or_placeholder) for name, saved in objects.items()}


def _model_or_placeholder(saved: RObject) -> Any:
    try:
        return import_model(saved) if is_model(saved) else Placeholder(saved.kind)
    except (InputError, MissingExtraError) as error:
        return Placeholder(saved.kind, str(error))


def read_model(path: str | PathLike[str], variable: str | None = None) -> Any:
    """The one model in a file, or the one that `variable` names, such as "fit" or "fits$rf"."""
    objects = read_raw(path)
    with refusing_damage("It holds a damaged object"):
        objects = _with_members(objects)
        models = [name for name, saved in objects.items() if is_model(saved)]
        if variable is not None:
            require_choice("model", variable, objects if variable in objects else models)
            return import_model(objects[variable])
        if len(models) > 1:
            raise InputError(f"It holds the models {', '.join(models)}; choose one with variable=.")
        if not models and len(objects) != 1:
            kinds = ", ".join(sorted({saved.kind for saved in objects.values()}))
            raise InputError(f"It holds no model that pyref opens, only: {kinds or 'nothing'}.")
        return import_model(objects[(models or list(objects))[0]])


def _with_members(objects: dict[str, RObject]) -> dict[str, RObject]:
    """Adds the members of plain lists, in which people often keep their fits."""
    return objects | {
        f"{name}${label or place}".removeprefix("$"): member
        for name, saved in objects.items()
        if saved.kind == "list"
        for place, (label, member) in enumerate(saved.items(), start=1)
    }
