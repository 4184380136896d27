"""How R's readers repair the names of columns."""

import re
from collections import Counter
from collections.abc import Sequence

_RESERVED = re.compile(
    "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN"
    "|NA|NA_(integer|real|character|complex)_"
)


def checked_names(names: Sequence[str]) -> list[str]:
    """`make.names(names, unique = TRUE)`. Names that were legal have first claim."""
    legal = [legal_name(name) for name in names]
    taken, seen, counts = set(legal), set(), Counter[str]()
    for place in sorted(range(len(names)), key=lambda place: legal[place] != names[place]):
        stem = legal[place]
        if stem in seen:
            while legal[place] in taken:
                counts[stem] += 1
                legal[place] = f"{stem}.{counts[stem]}"
            taken.add(legal[place])
        seen.add(stem)
    return legal


def legal_name(name: str) -> str:
    if not (name[:1].isalpha() or re.match(r"\.(?![0-9])", name)):
        name = f"X{name}"
    name = "".join(c if c.isalpha() or c.isdecimal() or c == "_" else "." for c in name)
    return f"{name}." if _RESERVED.fullmatch(name) else name


def tibble_names(names: Sequence[str]) -> list[str]:
    """Empty and repeated names gain their position, as in `...1`."""
    stems = [re.sub(r"(\.\.\.[0-9]+)+$", "", name) for name in names]
    counts = Counter(stems)
    return [
        stem if stem and counts[stem] == 1 else f"{stem}...{place}"
        for place, stem in enumerate(stems, start=1)
    ]
