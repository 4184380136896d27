"""The R code in an R Markdown or Quarto document."""

import re
from collections.abc import Iterator

SUFFIXES = (".rmd", ".qmd")

_OPENING = re.compile(r"[\s>]*(`{3,})\s*\{(\w+)(.*)\}\s*")
_INLINE = re.compile(r"(?<!`)`r[ #]([^`]+)`")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_TRUE, _FALSE = ("TRUE", "T", "true"), ("FALSE", "F", "false")


def r_code(document: str, *, keep_prose: bool = False) -> str:
    """The code that knitting would run, each line where it stood. The rest is blank or comment."""

    def prose(line: str) -> str:
        return f"# {line}" if keep_prose and line.strip() else ""

    lines, code = iter(re.split(r"\r\n|\r|\n", document)), list[str]()
    for line in lines:
        if opening := _OPENING.fullmatch(line):
            fence, language, header = opening.groups()
            body = list(_until(fence, lines))
            code += _chunk(language, header, body) or ["", *map(prose, body), ""]
        else:
            code.append("; ".join(_INLINE.findall(line)) + prose(line))
    return "\n".join(code)


def _until(fence: str, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.strip(" \t>") == fence:
            return
        yield line


def _chunk(language: str, header: str, body: list[str]) -> list[str] | None:
    """None for a chunk that is not run."""
    condition = _option("eval", header, body) or "TRUE"
    if language.lower() != "r" or condition in _FALSE:
        return None
    opening, closing = ("", "") if condition in _TRUE else (f"if ({condition}) {{", "}")
    if _option("error", header, body) in _TRUE:
        opening, closing = f"{opening}try({{", f"}}){closing}"
    return [opening, *body, closing]


def _option(name: str, header: str, body: list[str]) -> str | None:
    """From the chunk's header or, as Quarto writes it, from a comment at its top."""
    in_header = re.search(rf"[\s,]{name}\s*=\s*((?:[^,(]|\([^)]*\))+)", _blank_captions(header))
    in_comment = re.search(rf"^#\| *{name}: *(?:!expr )?(.+)", "\n".join(body), re.MULTILINE)
    found = in_header or in_comment
    return found[1].strip() if found else None


def _blank_captions(header: str) -> str:
    """A caption may hold commas, and words such as "error = "."""
    return _QUOTED.sub(lambda text: '""' if re.search("[,=]", text[0]) else text[0], header)
