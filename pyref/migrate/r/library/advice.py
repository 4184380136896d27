"""What harms a script's result: no seed, choosing by the test rows, scaling before the split.

Marks follow values from variable to variable, in the order that the script runs. Advice is given
only where the marks meet, so a script that hides its flow gets none.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pyref.migrate.r.registry import adviser
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, walk
from pyref.migrate.translation import Advice
from pyref.syntax.r.nodes import Call, Constant, Function, Name, Node, Program

_SPLITS = {"sample", "sample.int", "createDataPartition", "sample.split", "runif"}
_RANDOM_FITS = {"train", "randomForest", "gbm", "nnet", "avNNet", "bagging", "caretList"}
_RANDOM_FITS |= {"caretStack", "caretEnsemble", "cv.glmnet"}
_FITS = _RANDOM_FITS | {"lm", "glm", "earth", "ksvm", "rpart", "glmnet", "cubist", "knnreg", "plsr"}
_DRAWS = _SPLITS | _RANDOM_FITS | {"rnorm", "sample_n", "sample_frac", "slice_sample"}
_DRAWS |= {"createFolds", "createMultiFolds", "createResample", "groupKFold", "initial_split"}
_SCORES = {"RMSE", "MAE", "R2", "postResample", "rmse", "mse", "mae", "mape", "mean", "sum", "cor"}
_CHOICES = {"which.min", "which.max"}
_SHAPES = {"nrow", "ncol", "dim", "length", "names", "colnames", "seq_along"}

_NO_SEED = "{} draws random numbers before any set.seed, so each run gives other results."
_CHOSEN = (
    "Scores on the test rows {} here, so those rows are no longer a fair test. "
    "Choose by resampling the training rows."
)
_SCALED = (
    "This scaling is learned from all rows, and the test rows are only set aside on line {}. "
    "Learn it from the training rows, and apply it to the others."
)


class _Mark(NamedTuple):
    kind: str
    """The "rows" of a split; the "part" that they pick; a "model" of one part; its "prediction"
    for the other part; a "score" of that; a "scaled" value."""
    line: int = 0
    """Where the rows were drawn, or the scaling was learned."""
    is_rest: bool = False


_Marks = frozenset[_Mark]
_NONE: _Marks = frozenset()
_PREDICTION, _SCORE = _Mark("prediction"), _Mark("score")


@adviser
def advice(t: Translator, program: Program) -> list[Advice]:
    return advise(program)


def advise(program: Program) -> list[Advice]:
    reader = _Reader()
    for statement in program.statements:
        reader.marks(statement)
    return sorted(Advice(*each) for each in reader.advice.items())


class _Reader:
    def __init__(self) -> None:
        self.advice: dict[int, str] = {}
        self._is_seeded = False
        self._variables: dict[str, _Marks] = {}
        self._functions: dict[str, Function] = {}
        self._results: dict[tuple[int, tuple[_Marks, ...]], _Marks] = {}
        self._is_within_function = False

    def marks(self, node: Node | None) -> _Marks:
        if isinstance(node, Name):
            return self._variables.get(node.text, _NONE)
        if isinstance(node, Function):
            return frozenset(_Mark("scaled", node.line) for part in walk(node) if _scales(part))
        if not isinstance(node, Call):
            return _NONE
        name, values = called(node) or "", [value for _, value in node.arguments]
        if name in ("<-", "<<-", "=") and len(values) == 2:
            return self._assign(*values)
        if name == "~":
            return _NONE
        given = [self.marks(value) for value in values[: 1 if name in ("$", "@") else None]]
        if name == "%>%" and len(values) == 2 and called(values[1]) in _FITS:
            return _relabelled(given[0], "part", "model")
        if name in self._functions and not self._is_within_function:
            return self._within(self._functions[name], node, given)
        self._check_seed(name, node)
        return self._result(name, node, given)

    def _assign(self, target: Node | None, value: Node | None) -> _Marks:
        marks, is_whole = self.marks(value), not isinstance(target, Call)
        while isinstance(target, Call) and target.arguments:
            target = target.arguments[0].value
        if isinstance(target, Name):
            if not is_whole:  # a table that gains a column of scores is still a table of rows
                old = self.marks(target)
                marks = old | (marks - {_PREDICTION, _SCORE} if _of(old, "part") else marks)
            self._variables[target.text] = marks
            if isinstance(value, Function):
                self._functions[target.text] = value
        return marks

    def _within(self, function: Function, call: Call, given: list[_Marks]) -> _Marks:
        """A function is read once for each way of calling it, and not into those that it calls."""
        if (key := (id(function), tuple(given))) not in self._results:
            outer, self._is_within_function = self._variables, True
            named = {name: m for (name, _), m in zip(call.arguments, given, strict=True) if name}
            free = [str(name) for name, _ in function.parameters if name not in named]
            unnamed = [m for (name, _), m in zip(call.arguments, given, strict=True) if not name]
            bound = dict.fromkeys(free, _NONE) | dict(zip(free, unnamed, strict=False)) | named
            self._variables = outer | bound
            self._results[key] = self.marks(function.body)
            self._variables, self._is_within_function = outer, False
        return self._results[key]

    def _check_seed(self, name: str, call: Call) -> None:
        if name in _DRAWS and not self._is_seeded:
            self.advice[call.line] = _NO_SEED.format(name)
        self._is_seeded |= name in _DRAWS or name in ("set.seed", "source")

    def _result(self, name: str, call: Call, given: list[_Marks]) -> _Marks:
        marks = _NONE.union(*given)
        if name in _SPLITS:
            return frozenset({_Mark("rows", call.line)})
        if name in _SHAPES or not given:
            return _NONE
        if name in ("{", "return"):
            return given[-1]
        if name == "!" or (name == "-" and len(given) == 1):
            return frozenset(m._replace(is_rest=m.kind == "rows" or m.is_rest) for m in marks)
        if name == "[" and len(given) > 1 and _of(given[1], "rows"):
            return self._part(call, given[0], _relabelled(given[1], "rows", "part"))
        self._check_choice(name, call, given)
        if name in _FITS:
            return _relabelled(marks, "part", "model")
        if name == "predict" and _of(marks, "model"):
            tested = {m._replace(kind="model", is_rest=not m.is_rest) for m in _of(marks, "part")}
            return frozenset({_PREDICTION}) if tested & marks else _NONE
        if name in _SCORES and _PREDICTION in marks and _of(marks, "part"):
            return frozenset({_SCORE})
        if _scales(call) and not _of(marks, "part"):
            return marks | {_Mark("scaled", call.line)}
        return marks

    def _part(self, call: Call, whole: _Marks, part: _Marks) -> _Marks:
        if any(mark.is_rest for mark in part):
            for scaled in _of(whole, "scaled"):
                self.advice.setdefault(scaled.line, _SCALED.format(call.line))
        return part

    def _check_choice(self, name: str, call: Call, given: list[_Marks]) -> None:
        scores = [marks for marks in given if _SCORE in marks and _PREDICTION not in marks]
        if not scores:
            return
        if name in _CHOICES or (name == "if" and _keeps_the_best(call) and given[0] in scores):
            use = "make a choice"
        elif name == "*" and any(_PREDICTION in marks for marks in given):
            use = "weight the predictions"
        else:
            return
        self.advice.setdefault(call.line, _CHOSEN.format(use))


def _of(marks: Iterable[_Mark], kind: str) -> _Marks:
    return frozenset(mark for mark in marks if mark.kind == kind)


def _relabelled(marks: _Marks, old: str, new: str) -> _Marks:
    return frozenset(mark._replace(kind=new) for mark in _of(marks, old))


def _scales(node: Node) -> bool:
    """`scale`, `preProcess`, or a difference over a deviation or a range."""
    if not isinstance(node, Call):
        return False
    if called(node) == "scale":
        settings = [value for _, value in node.arguments[1:]]
        return len(settings) < 2 or not all(_is_plain_number(value) for value in settings)
    if called(node) == "/" and len(operands(node)) == 2:
        above, below = ({called(part) for part in walk(side)} for side in operands(node))
        return "-" in above and ({"mean", "sd"} <= above | below or {"min", "max"} <= below)
    return called(node) == "preProcess"


def _is_plain_number(node: Node | None) -> bool:
    return isinstance(node, Constant) and node.value is not True


def _keeps_the_best(call: Call) -> bool:
    """As in `if (error < least) least <- error`."""
    condition, *branches = operands(call)
    if called(condition) not in ("<", "<=", ">", ">="):
        return False
    is_fixed = any(isinstance(side, Constant) for side in operands(condition))
    assigns = any(called(part) in ("<-", "=", "<<-") for each in branches for part in walk(each))
    return assigns and not is_fixed
