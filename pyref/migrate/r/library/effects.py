"""Packages, settings, clocks and parallel back ends."""

import ast
import re

from pyref.migrate import writing
from pyref.migrate.r import files, kinds, trees
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.calls import invoke
from pyref.migrate.r.kinds import NOTHING, Value
from pyref.migrate.r.library.saved import ATTACHED_SETS
from pyref.migrate.r.registry import LeftOutError, function, method, statement
from pyref.migrate.r.scopes import Binding
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call, Constant

_OF_DISPLAY = re.compile(
    r"digits|scipen|width|warn|max\.print|repos|timeout|java\.parameters|show\.signif\.stars"
    r"|mc\.cores|Ncpus|(repr|knitr|tibble|pillar|readr|dplyr\.summarise|tidyverse|htmltools)\..+"
)
_SILENCERS = "suppressMessages suppressWarnings suppressPackageStartupMessages"
_NEEDLESS = {
    "it installs packages": "install.packages update.packages install_github install_version "
    "installed.packages",
    "it describes R's session": "sessionInfo session_info packageVersion citation warnings "
    "getDoParWorkers getDoParName memory.limit",
    "it opens R's help": "help ? vignette",
    "Python frees memory itself": "gc",
    "it only waits or signals": "Sys.sleep flush.console beep tic toc",
    "workers need no care": "stopCluster stopImplicitCluster clusterExport",
}


def _needless(reason: str, names: str) -> None:
    @function(names)
    def leave(t: Translator, call: Arguments) -> Value:
        raise LeftOutError(reason)


for _reason, _names in _NEEDLESS.items():
    _needless(_reason, _names)


def _attach(t: Translator, call: Call) -> None:
    nodes = [node for name, node in call.arguments if node and name in (None, "package", "char")]
    names = list(map(word, nodes))
    if None in names or any(name == "character.only" for name, _ in call.arguments):
        # Any package that the script names in a string may be meant. The order matters for plyr.
        everything = (each for top in t.program.statements for each in trees.walk(top))
        texts = [word(each) for each in everything if isinstance(each, Constant)]
        names = [
            n for n in texts if n in ("dplyr", "tidyverse", "xlsx", "openxlsx", *ATTACHED_SETS)
        ]
        names += ["plyr"] * ("plyr" in texts)
    attached = t.state.setdefault("attached", [])
    attached += [name for name in dict.fromkeys(names) if name and name not in attached]


@function("library p_load")
def library(t: Translator, call: Arguments) -> Value:
    _attach(t, call.source)
    raise LeftOutError("the imports are at the top")


@statement("require")
def require_alone(t: Translator, call: Call, is_result: bool) -> None:
    _attach(t, call)
    raise LeftOutError("the imports are at the top")


@function("require requireNamespace")
def require(t: Translator, call: Arguments) -> Value:
    call.ignore("...")
    if call.name == "require":
        _attach(t, call.source)
    return Value(ast.Constant(True), kinds.constant(True).kind, is_visible=False)


@function(_SILENCERS, "expr")
def silenced(t: Translator, call: Arguments) -> Value:
    return call.held("expr")


@statement(_SILENCERS)
def silenced_statement(t: Translator, call: Call, is_result: bool) -> None:
    if len(call.arguments) != 1 or not operands(call):
        raise UntranslatableError(f"{called(call)}() needs one expression")
    t.run(operands(call)[0], is_result=is_result)


@function("setwd", "dir")
def setwd(t: Translator, call: Arguments) -> Value:
    t.state["written elsewhere"] = set(files.outputs(t))
    try:
        t.state["working directory"] = files.fixed_path(t, call.node("dir"))
    except UntranslatableError:
        t.state["working directory"] = None
    raise LeftOutError("inputs are found through DATA, and outputs go to the working directory")


@function("getwd", "")
def getwd(t: Translator, call: Arguments) -> Value:
    return kinds.constant(".")


@function("dir.create")
def dir_create(t: Translator, call: Arguments) -> Value:
    raise LeftOutError("an output's folder is made when it is written")


@function("download.file", "url destfile ...")
def download(t: Translator, call: Arguments) -> Value:
    raise LeftOutError("a translation downloads nothing; put the file in the data folder")


@function("options")
def options(t: Translator, call: Arguments) -> Value:
    for name, node in call.dots:
        is_default = name == "stringsAsFactors" and node and t.value(node).kind.constant is False
        if not (is_default or _OF_DISPLAY.fullmatch(name or "")):
            raise UntranslatableError(f"the option `{name}` may change a result")
    raise LeftOutError("these options change only what is shown")


@function("opts_chunk$set opts_knit$set")
def knitr_options(t: Translator, call: Arguments) -> Value:
    for name, node in call.dots:
        if name == "eval" and node and t.value(node).kind.constant is not True:
            raise UntranslatableError("it changes which chunks are run")
    raise LeftOutError("it sets up the knitted document")


@function("rm remove", "... list envir")
def remove(t: Translator, call: Arguments) -> Value:
    names = {word(node) for _, node in call.dots}
    if "list" in call:  # the package's own copy would show again
        names |= {name for each in ATTACHED_SETS.values() for name in each.split()}
    for name in names & set(t.scope.bindings):
        assert name is not None
        t.scope.bindings[name] = Binding(kinds.UNKNOWN, f"`{name}` is removed on line {t.line}")
    raise LeftOutError("Python frees memory itself")


@function("q quit", "save status runLast")
def quit_r(t: Translator, call: Arguments) -> Value:
    call.ignore("save", "runLast")
    if call.source is t.program.statements[-1] and "status" not in call:
        raise LeftOutError("the script ends here anyway")
    t.emit(writing.statements("raise SystemExit(status)", status=call.constant("status", 0)))
    return NOTHING


@function("Sys.time proc.time", "")
def now(t: Translator, call: Arguments) -> Value:
    return Value(expression("pd.Timestamp.now()"), kinds.model("clock"))


@method("-", "clock", "time1 time2")
@function("difftime", "time1 time2 tz units")
def elapsed(t: Translator, call: Arguments) -> Value:
    call.ignore("tz", "units")
    end, start = call.value("time1"), call.value("time2")
    if (end.kind.name, start.kind.name) != ("clock", "clock"):
        raise UntranslatableError("only the time between two readings of the clock is translated")
    return Value(expression("a - b", a=end.code, b=start.code), kinds.model("duration"))


@method("print", "clock duration", "x ...")
def print_time(t: Translator, call: Arguments) -> Value:
    call.ignore("...")
    return Value(invoke("print", call.value("x").code), kinds.NULL, is_visible=False)


@function("system.time", "expr gcFirst")
def system_time(t: Translator, call: Arguments) -> Value:
    call.ignore("gcFirst")
    start = t.named(t.call("Sys.time"), "started")
    is_printing, t.is_printing = t.is_printing, False
    try:
        t.run(call.node("expr"))
    finally:
        t.is_printing = is_printing
    return t.call("difftime", t.call("Sys.time"), start)


@function("detectCores availableCores", "all.tests logical")
def detect_cores(t: Translator, call: Arguments) -> Value:
    call.ignore("all.tests", "logical")
    return Value(invoke(t.imported("joblib", "cpu_count")), kinds.COUNT)


@function("makeCluster makePSOCKcluster makeForkCluster makeSOCKcluster", "spec ...")
def make_cluster(t: Translator, call: Arguments) -> Value:
    """A cluster is held as its number of workers."""
    call.ignore("...")
    return Value(_workers(call.value("spec")), kinds.model("cluster"))


def _workers(count: Value) -> ast.expr:
    if count.kind.element is kinds.Element.TEXT:
        raise UntranslatableError("a cluster of named machines has no translation")
    is_whole = count.kind.is_whole or count.kind.name == "cluster"
    return count.code if is_whole else invoke("int", count.code)


@function("registerDoParallel registerDoMC registerDoSNOW", "cl cores")
def register(t: Translator, call: Arguments) -> Value:
    counts = [_workers(call.value(name)) for name in ("cl", "cores") if name in call]
    if not any(call.source is top for top in t.program.statements):
        t.preamble["n_jobs"] = writing.statements("n_jobs = 1")
    t.emit(writing.statements("n_jobs = count", count=counts[0] if counts else -1))
    t.n_jobs = ast.Name("n_jobs")
    return NOTHING


@function("registerDoSEQ", "")
def register_none(t: Translator, call: Arguments) -> Value:
    t.n_jobs = None
    raise LeftOutError("the fits that follow take no n_jobs")
