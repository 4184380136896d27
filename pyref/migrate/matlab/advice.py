"""What harms a script's result. Values are followed by name, in the order written."""

import re
from collections.abc import Iterator

from pyref.migrate.matlab.functions import Source
from pyref.migrate.matlab.indexing import COLON, root_of
from pyref.migrate.translation import Advice
from pyref.syntax.matlab import nodes as m

_SCALERS = {"mapminmax", "mapstd", "zscore", "normalize", "rescale", "premnmx", "prestd"}
_SUMMARIES = {"min", "max", "std"}
_SHUFFLES = {"randperm", "dividerand", "divideblock", "cvpartition", "crossvalind"}
_PREDICTIONS = {"sim", "predict", "svroutput", "perform"}
_FITS = {"train", "fitrsvm", "svr"}
_TEST = re.compile(
    r"test|tst|tperf|(^|_|^[xyptXYPT])ts($|_|[A-Z])|^Ts[A-Z]|(?-i:Ts$)", re.IGNORECASE
)

_SCALED_EARLY = (
    "Scaling is fitted here to all samples, which line {} then splits. The test samples have "
    "shaped the training data. Split first, and fit the scaling to the training samples alone."
)
_CHOSEN_ON_TEST = (
    "A choice is made here by the error on the test data, so that error will look better than it "
    "is. Choose by the validation error, and use the test data once."
)


def advice_on(script: Source) -> Iterator[Advice]:
    for block in [tuple(script.statements), *(each.body for each in script.functions.values())]:
        yield from _scaled_before_split(block)
        yield from _chosen_on_test(block)


def _names(node: object) -> set[str]:
    """Those whose values matter, which leaves out what is only measured."""
    found = list(m.walk(node))
    sized = [
        n for n in found if isinstance(n, m.Index) and root_of(n) in ("size", "length", "numel")
    ]
    ignored = {id(each) for each in m.walk(tuple(sized))}
    return {each.text for each in found if isinstance(each, m.Name) and id(each) not in ignored}


def _texts(node: m.Node) -> set[str]:
    return {each.value for each in m.walk(node) if isinstance(each, m.Text)}


def _scaled_before_split(block: m.Block) -> Iterator[Advice]:
    scaled: dict[str, int] = {}
    summaries, shuffled, told = set(_SUMMARIES), set(_SHUFFLES), set[int]()
    for node in m.walk(block):
        if not (isinstance(node, m.Assignment) and node.targets):
            continue
        names, target = _names(node.value), root_of(node.targets[0])
        for part in m.walk(node.value):
            if isinstance(part, m.Index) and (line := scaled.get(root_of(part))):
                is_test_part = _TEST.search(target) and set(part.arguments) != {COLON}
                if (_names(part.arguments) & shuffled or is_test_part) and line not in told:
                    told.add(line)
                    yield Advice(line, _SCALED_EARLY.format(node.line))
        divides = any(isinstance(n, m.Operation) and "/" in n.operator for n in m.walk(node.value))
        is_own_scaler = any(re.search("norm.|scal", name, re.IGNORECASE) for name in names)
        is_fitted = any(name.endswith(tuple(_SCALERS)) for name in names)
        if _texts(node.value) & {"apply", "reverse"} or names & (_PREDICTIONS | _FITS):
            scaled.pop(target, None)
        elif is_fitted or (names & summaries and (divides or is_own_scaler)):
            scaled[target] = node.line
        elif root_of(node.value) in scaled or (
            isinstance(node.value, m.Operation) and names & scaled.keys()
        ):
            scaled[target] = min(scaled[name] for name in names if name in scaled)
        elif names & summaries:
            summaries.add(target)
        if names & shuffled and (root_of(node.value) in shuffled or "sort" in names):
            shuffled.update(map(root_of, node.targets))


def _chosen_on_test(block: m.Block) -> Iterator[Advice]:
    loops = [n for n in m.walk(block) if isinstance(n, m.For | m.While)]
    searches = [loop for loop in loops if _names(loop.body) & _FITS]
    repeated = {id(node) for node in m.walk(tuple(searches))}
    scores: set[str] = set()

    def is_score(node: m.Node) -> bool:
        names, fields = _names(node), _texts(node)
        is_test = any(map(_TEST.search, names | fields))
        is_output = names & _PREDICTIONS or any("net" in name.lower() for name in names)
        return bool(names & scores or fields & {"tperf", "best_tperf"} or (is_test and is_output))

    for node in m.walk(block):
        if isinstance(node, m.Assignment) and root_of(node.value) not in _FITS:
            if is_score(node.value):
                if (
                    len(node.targets) > 1
                    and root_of(node.value) in ("min", "max", "sort")
                    and searches
                ):
                    yield Advice(node.line, _CHOSEN_ON_TEST)
                elif id(node) in repeated:
                    scores.update(map(root_of, node.targets))
        elif isinstance(node, m.Branches) and id(node) in repeated:
            yield from (Advice(node.line, _CHOSEN_ON_TEST) for c, _ in node.clauses if is_score(c))
    yield from (
        Advice(loop.line, _CHOSEN_ON_TEST)
        for loop in searches
        if isinstance(loop, m.While) and is_score(loop.condition)
    )
