"""Plots and printed tables that have no translation, and are left out if that is safe."""

from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.leaving import leave_out, picture, require_inert
from pyref.migrate.r.registry import LeftOutError, function, method
from pyref.migrate.r.translator import Translator


@function(
    "xyplot histogram levelplot qplot featurePlot ggpairs ggcorr plot_grid grid.arrange "
    "densityplot dotplot bwplot splom "
    "ggarrange ggplotly plot_ly kable kable_styling kbl scroll_box pander datatable skim skim_with"
)
def shown_later(t: Translator, call: Arguments) -> Value:
    reason = f"{call.name}() only makes something to look at"
    require_inert(t, reason, *(node for _, node in call.dots if node))
    return picture(t, reason)


@function(
    "View view describe stargazer qqnorm qqline matplot image contour heatmap curve pie dotchart "
    "mosaicplot scatterplot pairs.panels chart.Correlation corrplot.mixed missmap rpart.plot prp "
    "fancyRpartPlot axis box mtext rug segments arrows polygon rect layout plot.new theme_set "
    "trellis.par.set dev.new windows x11 X11 quartz graphics.off dev.copy"
)
def shown_at_once(t: Translator, call: Arguments) -> Value:
    if call.name not in ("axis", "box", "mtext", "rug", "segments", "arrows", "polygon", "rect"):
        t.state["has axes"] = False
    leave_out(t, call.source, f"{call.name}() only changes what is shown")


@method("print plot", "picture", "x ...")
def show(t: Translator, call: Arguments) -> Value:
    raise LeftOutError(call.value("x").kind.detail)


@method("+ / |", "picture", "x y")
def extend(t: Translator, call: Arguments) -> Value:
    reason = call.value("x").kind.detail
    require_inert(t, reason, call.node("y"))
    return picture(t, reason)


@function("str")
def structure(t: Translator, call: Arguments) -> Value:
    leave_out(t, call.source, "str() only shows R's types")
