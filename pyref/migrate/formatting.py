"""Making a translator's source fit to keep."""

import subprocess
import warnings

from pyref.core.errors import InputError, require_extra

# No setting of the user's, and no comment of the script's, may change what ruff does.
_COMMON = ("--isolated", "--no-cache", "--quiet", "--target-version=py311", "--line-length=100")
_TIDY = ("check", "--fix-only", "--select=I001,F401", "--ignore-noqa")


def formatted(source: str) -> str:
    """With its imports sorted and the unused ones removed. What does not compile is refused."""
    require_extra("ruff", "migrate")
    from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "translation", "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"Python cannot compile its translation: {error.msg}.") from error
    content = source.encode()
    for step in (_TIDY, ("format",)):
        command = [find_ruff_bin(), *step, *_COMMON, "-"]
        ran = subprocess.run(command, input=content, capture_output=True)
        if ran.returncode:
            raise InputError(f"ruff cannot format its translation: {ran.stderr.decode().strip()}")
        content = ran.stdout
    return content.decode()
