"""R's pages, panels and colours for matplotlib. pyplot is imported when a plot begins."""

import atexit
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyref.core.paths import write_atomically
from pyref.r.ledger import output_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = [
    "caption",
    "close_device",
    "colors",
    "new_plot",
    "open_device",
    "save_plot",
    "set_panels",
    "show_figure",
]

_PALETTE = ["#9E9E9E", "black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710"]
_RENAMED = {"green": "lime", "gray": "#BEBEBE", "grey": "#BEBEBE", "transparent": "none"}
_SHADES = {"1": 1.0, "2": 0.932, "3": 0.804, "4": 0.548}


@dataclass
class _Device:
    file: str
    pages: list["Figure"] = field(default_factory=list)
    grid: tuple[int, int] = (1, 1)
    panels_left: int = 0


_devices = [_Device("Rplots.pdf")]


def set_panels(shape: Any) -> None:
    """`par(mfrow = shape)`."""
    rows, columns = map(int, shape)
    _devices[-1].grid, _devices[-1].panels_left = (rows, columns), 0


def new_plot(*, whole_page: bool = False) -> None:
    """Makes the next panel pyplot's current axes. As in Rscript, pages go to Rplots.pdf."""
    import matplotlib.pyplot as plt

    plt.rcParams["text.parse_math"] = False  # a label's dollar signs are only text
    device = _devices[-1]
    rows, columns = (1, 1) if whole_page else device.grid
    if whole_page or not device.panels_left:
        for page in device.pages[-1:]:
            plt.close(page)
        size = max(7, 2.4 * columns), max(5.5, 2.2 * rows)
        device.pages.append(plt.figure(figsize=size, layout="constrained"))
        device.panels_left = rows * columns
    device.panels_left -= 1
    device.pages[-1].add_subplot(rows, columns, rows * columns - device.panels_left)


def show_figure(figure: "Figure") -> None:
    """Makes a figure a page of the device that is open."""
    if figure not in _devices[-1].pages:
        _devices[-1].pages.append(figure)
        _devices[-1].panels_left = 0


def open_device(file: str) -> None:
    """`png(file)`, `pdf(file)` and their kin. The name's ending gives the format."""
    _devices.append(_Device(file))


def close_device() -> None:
    """`dev.off()`."""
    device = _devices.pop()
    if not _devices:
        _devices.append(_Device("Rplots.pdf"))
    if device.pages:
        _write(device.pages, device.file)


def save_plot(file: str, figure: "Figure | None" = None) -> None:
    """`ggsave`: a figure, or the last that was drawn."""
    if pages := [figure] if figure else _devices[-1].pages[-1:]:
        _write(pages, file)


@atexit.register
def _close_all() -> None:
    for _ in range(len(_devices)):
        close_device()


def _write(pages: list["Figure"], file: str) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    content, ending = io.BytesIO(), Path(file).suffix[1:].lower() or "png"
    if ending == "pdf":
        with PdfPages(content) as book:
            for page in pages:
                book.savefig(page)
    else:
        pages[-1].savefig(content, format=ending)
    write_atomically(output_path(file), content.getvalue())


def colors(values: Any) -> Any:
    """R's names of colours, numbers in its palette, or a factor, as matplotlib takes them."""
    if isinstance(values, pd.Categorical):
        values = values.codes + 1
    found = [_color(value) for value in np.ravel(values).tolist()]
    return found[0] if len(found) == 1 else found


def _color(value: Any) -> str:
    from matplotlib.colors import is_color_like, to_hex, to_rgb

    if pd.isna(value):
        return "none"
    if not isinstance(value, str) or value.isdecimal():
        return _PALETTE[int(value) % len(_PALETTE)]
    name = value.lower().replace(" ", "")
    if level := re.fullmatch(r"gr[ae]y(100|\d\d?)", name):
        return to_hex((int(level[1]) / 100,) * 3)
    if name[-1:] in _SHADES and name[:-1].isalpha():
        red, green, blue = np.multiply(to_rgb(_color(name[:-1])), _SHADES[name[-1]])
        return to_hex((red, green, blue))
    return _RENAMED.get(name, name if is_color_like(name) else "gray")


def caption(values: Any) -> str:
    return "\n".join(map(str, np.ravel(values)))
