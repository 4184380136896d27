"""How R turns values into labels, and how it sorts them."""

import unicodedata

import numpy as np

_PUNCTUATION = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def as_character(value: object) -> str:
    """`as.character(value)`: 15 digits, in the shorter of fixed and scientific notation."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if not isinstance(value, float | np.floating):
        return str(value)
    rounded = float(f"{value:.15g}")
    fixed = np.format_float_positional(rounded, trim="-")
    return min(fixed, np.format_float_scientific(rounded, trim="-", exp_digits=2), key=len)


def dictionary_order(label: str) -> tuple[list[int], str, str]:
    """A sort key like R's in an English locale: by letters, then accents, then lower case first."""
    decomposed = unicodedata.normalize("NFD", label)
    letters = [
        _PUNCTUATION.index(character) if character in _PUNCTUATION else ord(character)
        for character in decomposed.casefold()
        if not unicodedata.combining(character)
    ]
    return letters, decomposed.casefold(), decomposed.swapcase()


def glibc_order(label: str) -> tuple[str, tuple[list[int], str, str]]:
    """A sort key like glibc's en_US, in which punctuation counts only between equals."""
    letters = filter(str.isalnum, unicodedata.normalize("NFD", label).casefold())
    return "".join(letters), dictionary_order(label)


def numbered(prefix: str, count: int) -> list[str]:
    """Names such as Fold01 to Fold10, padded to one width."""
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]
