from pathlib import Path
from typing import Annotated

import typer


def convert(
    model: Annotated[
        Path, typer.Argument(help="An .rds, .RData, .rda or .mat file, or genFunction's .m file.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="The .pyref file to write.")],
    variable: Annotated[
        str | None, typer.Option(help="Which model, if the file holds several.")
    ] = None,
) -> None:
    """Turn a model that R or MATLAB saved into a .pyref file, and say what it holds."""
    import hashlib

    from pyref.core.errors import InputError
    from pyref.core.paths import require_apart
    from pyref.store import describe, load, save
    from pyref.store.loading import ENDING

    require_apart([model], [out])
    try:
        found = load(model, variable)
    except InputError as error:
        raise InputError(str(error).replace("variable=", "--variable")) from error
    with model.open("rb") as file:
        source = {"source": model.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    earlier = describe(model).provenance if model.suffix.lower() == ENDING else {}
    save(found, out, provenance=source | ({"variable": variable} if variable else {}) | earlier)
    print(f"{describe(out)}\nWrote {out}")
