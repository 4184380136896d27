"""Leaving out what only shows something, once it is known to do nothing else."""

import ast
import re
from typing import NoReturn

from pyref.migrate import writing
from pyref.migrate.r import kinds, registry, trees
from pyref.migrate.r.kinds import Form, Value
from pyref.migrate.r.registry import LeftOutError
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import Status, UntranslatableError
from pyref.syntax.r.nodes import Call, Name, Node

# What may have no translation, but neither draws from the stream nor changes anything.
_HARMLESS = re.compile(
    r"(scale|theme|element|coord|facet|guide|label|is|as|col|annotation)[_.].+|[^\w.%]+"
    r"|geom_(point|line|path|step|histogram|bar|col|boxplot|violin|[ahv]b?line|smooth|density|tile"
    r"|text|label|segment|ribbon|area|errorbarh?|pointrange|rug|qq|qq_line|contour|raster|rect)"
    r"|stat_(smooth|qq|qq_line|function|ecdf|density|bin)|position_(dodge|stack|fill|nudge)"
    r"|aes|aes_string|after_stat|labs|[xy]lab|[xy]lim|lims|ggtitle|theme|guides|annotate|margin|unit"
    r"|vars|rel|alpha|expansion|arrow|reorder|fct_reorder|expression|bquote|rgb|gr[ae]y|rainbow"
    r"|(heat|terrain|topo|cm|hcl|gray)\.colors|colorRampPalette|brewer\.pal|adjustcolor|lowess"
    r"|density|gsub|sub|format|signif|melt|spread|pivot_wider|residuals|resid|fitted|extendrange"
    r"|desc|top_n|nlevels|str_[a-z_]+|pretty"
    r"|deparse|substitute|prcomp|hclust|dist|table|range|quantile|paste0?|c|list|%in%"
)
# These may be handed on by name, as a function or as a layer's position.
_DRAWS = re.compile(r"sample|r(norm|unif|binom|exp|pois)|.*jitter.*|mean_cl_boot|autoplot")


def doubt(t: Translator, node: Node, seen: frozenset[str] = frozenset()) -> str:
    """Why leaving it out might change a number, if it might."""
    if not seen and t.has_effects(node):
        return "it may draw or assign"
    for each in trees.walk(node):
        text = trees.word(each) or ""
        kind = t.kind_of(text) if isinstance(each, Name) else None
        if kind and kind.form is Form.FUNCTION and kind.detail and text not in seen:
            if reason := doubt(t, kind.detail.node, seen | {text}):
                return reason
        elif not kind and _DRAWS.fullmatch(text):
            return f"{text} draws from the stream"
        names = [trees.called(each)]
        if names[0] in ("%>%", "%<>%") and isinstance(last := trees.operands(each)[-1], Name):
            names.append(last.text)
        for name in filter(None, names):
            own = t.kind_of(name)
            if name in ("<<-", "assign") or name.startswith(("write", "save")):
                return f"{name} changes something"
            if not (_is_known(name) or (own and own.form is Form.FUNCTION and own.detail)):
                return f"{name}() may draw from the stream"
    return ""


def _is_known(name: str) -> bool:
    tables = registry.FUNCTIONS, registry.METHODS, registry.STATEMENTS
    is_known = any(name in each for each in tables) or bool(_HARMLESS.fullmatch(name))
    return is_known and name not in registry.DRAWING


def require_inert(t: Translator, reason: str, *nodes: Node) -> None:
    for node in nodes:
        if why := doubt(t, node):
            raise UntranslatableError(f"{reason}, and cannot be left out, as {why}")


def leave_out(t: Translator, call: Call, reason: str) -> NoReturn:
    require_inert(t, reason, *trees.operands(call))
    raise LeftOutError(reason)


def picture(t: Translator, reason: str) -> Value:
    """Stands for a plot or a table that is left out, so that it can be kept and shown later."""
    if "pictures" not in t.state:
        t.finishers.append(lambda: _report_pictures(t))
    t.state.setdefault("pictures", {})[t.line] = reason
    t.block += [] if t.block else writing.comment(f" Left out: {reason}")
    return Value(ast.Constant(None), kinds.model("picture", reason))


def _report_pictures(t: Translator) -> None:
    for key, each in t.reports.items():
        if each.status is Status.TRANSLATED and (reason := t.state["pictures"].get(each.line)):
            t.reports[key] = each._replace(status=Status.LEFT_OUT, reason=reason)
