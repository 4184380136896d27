"""The .m file that MATLAB's genFunction writes, as a fitted FitNet.

The file is never run. Each statement must be one that a feed-forward network's file has, in its
place, and each function that it calls must do what its name says.
"""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_choice
from pyref.models.network import FitNet, Layer
from pyref.models.network.architecture import TRANSFERS
from pyref.models.network.processing import Processing
from pyref.store.generated_source import Source, not_generated, read_source
from pyref.store.networks import Side, as_estimator, mapped, without_constants
from pyref.tables.files import read_bytes

MOST_BYTES = 20_000_000
_MOST_ROWS = 1_000_000

# Around the chain of layers, whose statements stand at CHAIN. ROWS marks samples in rows.
_FRAMES = {
    (r"function(?:\[y1\]| y1)=\w+\(x1\)", "x1", "y1"): "Q=size(x1,ROWS);CHAIN;end",
    (r"function\[Y,Xf,Af\]=\w+\(X,~,~\)", "X{1,ts}", "Y{1,ts}"): (
        "isCellX=iscell(X);if~isCellX;X={X};end;"
        "TS=size(X,2);if~isempty(X);Q=size(X{1},ROWS);else;Q=0;end;"
        "Y=cell(1,TS);for ts=1:TS;CHAIN;end;"
        "Xf=cell(1,0);Af=cell(COUNT,0);if~isCellX;Y=cell2mat(Y);end;end"
    ),
}
_BLANKS = {"ROWS": "(?P<axis>[12])", "CHAIN": "(?P<chain>.+)", "COUNT": r"\d+"}

# What each helper must be. SETTING marks a constant that it is given.
_SCALING = "y=bsxfun(@minus,x,SETTING);y=bsxfun(@times,y,SETTING);y=bsxfun(@plus,y,SETTING)"
_UNSCALING = "x=bsxfun(@minus,y,SETTING);x=bsxfun(@rdivide,x,SETTING);x=bsxfun(@plus,x,SETTING)"
_HELPERS = {
    "tansig_apply": ("a", "n", "a=2./(1+exp(-2*n))-1"),
    "logsig_apply": ("a", "n", "a=1./(1+exp(-n))"),
    "mapminmax_apply": ("y", "x", _SCALING),
    "mapstd_apply": ("y", "x", _SCALING),
    "removeconstantrows_apply": ("y", "x", "y=x(SETTING,:)"),
    "mapminmax_reverse": ("x", "y", _UNSCALING),
    "mapstd_reverse": ("x", "y", _UNSCALING),
    "removeconstantrows_reverse": (
        "x",
        "y",
        "Q=size(y,2);x=nan(SETTING,QLIKE);x(SETTING,:)=y;x(SETTING,:)=repmat(SETTING,1,Q)",
    ),
}
_SETTING_BLANKS = {"SETTING": r"(settings[._]\w+)", "LIKE": "(?:,'like',y)?"}

_STEP = r"(?P<name>\w+_(?:apply|reverse))\(SOURCE,(?P<settings>[xy]1_step\w+(?:,[xy]1_step\w+)*)\)"
_LAYER = (
    r"(?:(?P<transfer>\w+)_apply\()?(?:repmat\((?P<biases>b\d+),1,Q\)\+)?"
    r"(?P<weights>[IL]W\d+_\d+)\*SOURCE(?(transfer)\))"
)


class _Step(NamedTuple):
    name: str
    settings: list[Floats]
    """In the order that its helper uses them."""


def read_function(path: Path, variable: str | None) -> FitNet:
    if variable is not None:
        raise InputError("It holds one network, so there is no variable to choose.")
    content = read_bytes(path, MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"It takes more than {MOST_BYTES / 1e6:.0f} MB, which is the limit.")
    text = content.decode("utf-8-sig", "replace")  # only its comments can be other than ASCII
    reader = _Reader(read_source(text))
    before, layers, after = reader.network()
    with np.errstate(all="ignore"):
        inputs = _inputs(before, layers[0], _stated_width(text, reader.source))
        return as_estimator(layers, inputs, _outputs(after[::-1], layers[-1]))


def _form(text: str, blanks: dict[str, str]) -> str:
    """A pattern for just that text, but for its blanks."""
    return re.sub("|".join(blanks), lambda blank: blanks[blank[0]], re.escape(text))


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, statements = source, source.statements
        starts = [i for i, line in enumerate(statements) if re.match(r"function\b", line)]
        self._body, *helpers = (statements[a:b] for a, b in pairwise([0, *starts, len(statements)]))
        self._helpers = {re.sub(r"^.*?=|\(.*", "", lines[0]): ";".join(lines) for lines in helpers}
        for name in self._helpers:
            # Any other could take the place of a built-in function.
            if not re.fullmatch(r"\w+_(apply|reverse)", name) or len(self._helpers) < len(helpers):
                raise not_generated(f"it defines the function {name!r}")

    def network(self) -> tuple[list[_Step], list[Layer], list[_Step]]:
        chain, current, result = self._chain()
        before: list[_Step] = []
        layers: list[Layer] = []
        after: list[_Step] = []
        for statement in chain:
            target, _, value = statement.partition("=")
            step, layer = (
                re.fullmatch(form.replace("SOURCE", re.escape(current)), value)
                for form in (_STEP, _LAYER)
            )
            if target != result and not re.fullmatch(r"[xX]p1|temp|a\d+", target):
                raise not_generated(f"it has the statement {statement[:80]!r}")
            if layer and not after:
                layers.append(self._layer(layer))
            elif step and step["name"].endswith("_reverse" if layers else "_apply"):
                (after if layers else before).append(self._step(step))
            elif value != current:
                raise not_generated(f"it has the statement {statement[:80]!r}")
            current = target
        if current != result or not layers:
            raise not_generated("no layer leads to its result")
        return before, layers, after

    def _chain(self) -> tuple[list[str], str, str]:
        """The statements from the input to the result, and the names of those two."""
        body = ";".join(self._body)
        for (heading, given, result), frame in _FRAMES.items():
            found = re.fullmatch(_form(frame, _BLANKS), body)
            if found and re.fullmatch(heading, self.source.heading):
                chain = found["chain"].split(";")
                if found["axis"] == "2":
                    return chain, given, result
                if [chain[0], chain[-1]] == [f"{name}={name}'" for name in (given, result)]:
                    return chain[1:-1], given, result
        raise not_generated("its main function has other arguments or statements")

    def _constant(self, name: str) -> Floats:
        if name not in self.source.constants:
            raise not_generated(f"it does not set {name}")
        return self.source.constants[name]

    def _helper(self, name: str) -> tuple[list[str], list[str]]:
        """Its parameters after the first, and the settings that it uses."""
        require_choice("or unsupported function", name, _HELPERS)
        result, first, body = _HELPERS[name]
        heading = rf"function {result}={name}\({first}((?:,(?:~|settings\w*))*)\);"
        form = f"{heading}{_form(body, _SETTING_BLANKS)};end"
        found = re.fullmatch(form, self._helpers.get(name, ""))
        if found is None:
            raise not_generated(f"its function {name} is missing, or has been changed")
        return found[1].split(",")[1:], list(found.groups()[1:])

    def _layer(self, found: re.Match[str]) -> Layer:
        if found["transfer"]:
            require_choice("transfer function", found["transfer"], TRANSFERS)
            self._helper(f"{found['transfer']}_apply")
        weights = self._constant(found["weights"])
        biases = self._constant(found["biases"]) if found["biases"] else np.zeros((len(weights), 1))
        if biases.shape != (len(weights), 1):
            raise not_generated(f"{found['biases']} is not a column with a bias for each unit")
        return Layer(weights, biases, found["transfer"] or "purelin")

    def _step(self, found: re.Match[str]) -> _Step:
        """Newer releases pass one structure of settings, and older ones each setting apart."""
        (parameters, used), arguments = self._helper(found["name"]), found["settings"].split(",")
        given = dict(zip(parameters, arguments, strict=False))
        if not (used and len(given) == len(parameters) == len(arguments)):
            raise not_generated(f"it calls {found['name']} with other arguments")
        names = (
            given.get(name, name) + dot + field
            for name, dot, field in (u.partition(".") for u in used)
        )
        step = _Step(found["name"].rpartition("_")[0], list(map(self._constant, names)))
        if step.name != "removeconstantrows" and any(s.shape[1] != 1 for s in step.settings):
            raise not_generated(f"the settings of {found['name']} are not columns")
        return step


def _stated_width(text: str, source: Source) -> float:
    """The code does not tell of constant inputs after the last one that it keeps."""
    stated = re.search(r"= (?:(\d{1,6})xQ|Qx(\d{1,6})) matrix, input #1", text)
    removed = source.constants.get("x1_step1_remove", np.zeros(0))
    return max(int(stated[1] or stated[2]) if stated else 0, removed.max(initial=0))


def _identity(width: float) -> Processing:
    if not 0 < width <= _MOST_ROWS:
        raise not_generated("its number of inputs or outputs is impossible")
    return Processing.identity(int(width))


def _inputs(steps: list[_Step], first: Layer, stated_width: float) -> Side:
    width: float = first.weights.shape[1]
    if steps and steps[0].name == "removeconstantrows":
        width = max(steps[0].settings[0].max(initial=0), stated_width)
    elif any(step.name == "removeconstantrows" for step in steps):
        width = max(map(len, steps[0].settings))
    processing = _identity(width)
    for name, settings in steps:
        if name == "removeconstantrows":
            processing = without_constants(processing, settings[0], np.zeros(0), np.zeros(0))
        else:
            processing = mapped(processing, *settings)
    return _side(processing, steps)


def _outputs(steps: list[_Step], last: Layer) -> Side:
    widths = [step.settings[0] for step in steps if step.name == "removeconstantrows"]
    processing = _identity(widths[0].sum() if widths else len(last.weights))
    for name, settings in steps:
        if name == "removeconstantrows":
            count, keep, remove, values = settings
            rows, n = sorted([*keep.flat, *remove.flat]), len(processing.kept)
            if (
                count.tolist() != [[n]]
                or rows != list(range(1, n + 1))
                or values.shape != (remove.size, 1)
            ):
                raise not_generated("its constant outputs do not add up")
            processing = without_constants(processing, keep, remove, values)
        else:
            processing = mapped(processing, *settings[::-1])
    return _side(processing, steps)


def _side(processing: Processing, steps: list[_Step]) -> Side:
    """The file has no ranges, but mapminmax took each to its usual −1 to 1."""
    names, ranges = [step.name for step in steps], None
    if (
        names in (["mapminmax"], ["removeconstantrows", "mapminmax"])
        and (processing.shift == -1).all()
    ):
        ranges = np.full((len(processing.constants), 2), np.nan)
        # It leaves a constant row as it is, with the offset −1 and the gain 1.
        varies = (processing.offset != -1) | (processing.gain != 1)
        limits = np.column_stack([processing.offset, processing.offset + 2 / processing.gain])
        ranges[processing.kept[varies]] = limits[varies]
    return Side(processing, names, ranges)
