"""Starting the recorder on a user's script."""

import os
import shutil
from pathlib import Path

from pyref.core.errors import InputError, require_count
from pyref.protocol.hosting import Host
from pyref.protocol.scripts import Script
from pyref.syntax import rmarkdown

_RECORDER = Path(__file__).resolve().with_name("recorder")
_LARGEST_SEED = 2**31 - 1


def recorder_command(host: Host, script: Script) -> list[str]:
    """Prepare the script's copy, and give the command that runs it in plain Rscript."""
    if script.workspace:
        raise InputError("--workspace is for MATLAB scripts.")
    copy = host.scratch.script
    text = copy.read_text("utf-8-sig", errors="surrogateescape")
    if copy.suffix.lower() in rmarkdown.SUFFIXES:
        text = rmarkdown.r_code(text)
    copy.write_text(text + "\n", "utf-8", errors="surrogateescape")

    settings = {"RECORDER": _RECORDER, "HOST": host.folder, "SCRIPT": copy, "SEED": ""}
    settings["SAMPLE_KIND"] = script.sample_kind
    settings |= {"KEEPS_VARIABLES": script.keeps_variables, "IS_TIGHT": script.is_tight}
    if script.seed is not None:
        settings["SEED"] = require_count("seed", script.seed, -_LARGEST_SEED, _LARGEST_SEED)
    home = os.environ.get("R_HOME")
    rscript = shutil.which("Rscript", path=home and f"{home}/bin") or "Rscript"
    start = 'sys.source(file.path(Sys.getenv("PYREF_RECORDER"),"main.R"),baseenv())'
    variables = [f"PYREF_{name}={value}" for name, value in settings.items()]
    return ["env", *variables, rscript, "--no-init-file", "-e", start]
