"""The three Bokeh figures: their axes and named layers, bottom layer first.

The layers start empty. The browser fills them for the current step and zoom, and never sends them back.
"""

from typing import Any

from bokeh.core.properties import field, value
from bokeh.models import (
    AdaptiveTicker,
    ColumnDataSource,
    CustomJSTickFormatter,
    Grid,
    Line,
    LinearAxis,
    Plot,
    Quad,
    Range1d,
    Scatter,
    Segment,
    Text,
)
from bokeh.models.glyph import Glyph
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from bucketscope.viz.assets import VIZ, script, stylesheet
from bucketscope.viz.theme import COLOURS, FONT

_HEADING = 36
_COLUMNS: dict[type[Glyph], dict[str, str]] = {
    Quad: {"left": "left", "right": "right", "top": "top", "bottom": "bottom"},
    Segment: {"x0": "x0", "y0": "y0", "x1": "x1", "y1": "y1"},
    Line: {"x": "x", "y": "y"},
    Scatter: {"x": "x", "y": "y", "size": "size"},
    Text: {"x": "x", "y": "y", "text": "text", "text_color": "colour", "text_font_size": "size"},
}
_FILL, _STROKE, _WEIGHT = field("fill"), field("stroke"), field("weight")


def network_figure() -> Plot:
    plot = _plot("network", bottom=28)
    _layer(plot, "far_edges", Line, line_color=COLOURS["edge"], line_width=0.7, line_alpha=0.7)
    _layer(plot, "edges", Line, line_color=COLOURS["edge"], line_width=1.1)
    _layer(plot, "lit_edges", Line, line_color=COLOURS["belief"], line_width=1.8)
    _layer(plot, "ties", Segment, line_color=_STROKE, line_width=_WEIGHT, line_dash=[5, 3])
    _layer(plot, "halos", Quad, fill_color=_FILL, fill_alpha=field("alpha"), line_color=None, border_radius=7)
    _layer(plot, "cards", Quad, fill_color=_FILL, line_color=_STROKE, line_width=_WEIGHT, border_radius=4)
    _layer(plot, "headers", Quad, fill_color=_FILL, line_color=None, border_radius=(4, 4, 0, 0))
    _layer(
        plot, "arrows", Scatter, marker="triangle", angle=field("angle"), fill_color=_FILL, line_color=None
    )
    _layer(plot, "tracks", Quad, fill_color=_FILL, line_color=None)
    _layer(plot, "bars", Quad, fill_color=_FILL, line_color=None)
    _layer(plot, "priors", Segment, line_color=COLOURS["ink"], line_width=1)
    _layer(plot, "knots", Scatter, fill_color=_FILL, line_color=None)
    _layer(plot, "squares", Quad, fill_color=COLOURS["rule"], line_color=COLOURS["pane"])
    _layer(
        plot, "marks", Scatter, marker=field("shape"), fill_color=_FILL, line_color=_STROKE, line_width=1.4
    )
    _layer(plot, "plates", Quad, fill_color=COLOURS["pane"], line_color=COLOURS["line"], border_radius=3)
    _text(plot, "names", bold=True)
    _text(plot, "states")
    _text(plot, "numbers", text_align="right")
    _text(plot, "tags", text_align="center")
    _layer(plot, "strikes", Segment, line_color=COLOURS["pruned"], line_width=1.3)
    _layer(plot, "exclusions", Segment, line_color=COLOURS["ink"], line_width=1.2, line_dash=[2, 2])
    return plot


def tree_figure() -> Plot:
    plot = _plot("tree", bottom=8)
    _layer(plot, "bands", Quad, fill_color=_FILL, line_color=None, border_radius=4)
    _layer(plot, "waiting_branches", Line, line_color=COLOURS["line"], line_width=2)
    _layer(plot, "done_branches", Line, line_color=COLOURS["belief-pale"], line_width=2)
    _layer(plot, "lit_branches", Line, line_color=COLOURS["active"], line_width=3)
    _layer(plot, "buckets", Scatter, fill_color=_FILL, line_color=_STROKE, line_width=1.5)
    _text(plot, "names", bold=True)
    _text(plot, "scopes")
    _text(plot, "numbers", text_align="right")
    return plot


def sizes_figure() -> Plot:
    """Heights are log10 of the sizes on a linear axis, since a size can be beyond the range of a float."""
    plot = _plot("sizes", bottom=28)
    plot.update(min_border_top=_HEADING + 26, min_border_left=54, min_border_right=12)
    ticker = AdaptiveTicker(min_interval=1, desired_num_ticks=4, num_minor_ticks=0)
    axis = LinearAxis(
        axis_label="entries, log10 scale",
        axis_label_text_font_style="normal",
        axis_label_standoff=4,
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
    )
    axis.update(ticker=ticker, formatter=CustomJSTickFormatter(code=script(VIZ / "js" / "size_ticks.js")))
    for label in ("axis_label", "major_label"):
        style = {"font": FONT, "font_size": "11px", "color": COLOURS["muted"]}
        axis.update(**{f"{label}_text_{name}": setting for name, setting in style.items()})
    plot.add_layout(axis, "left")
    plot.add_layout(Grid(dimension=1, ticker=ticker, grid_line_color=COLOURS["track"]))
    _layer(plot, "bands", Quad, fill_color=_FILL, line_color=None)
    _layer(plot, "ghosts", Quad, fill_color=COLOURS["line"], line_color=None)
    _layer(plot, "bars", Quad, fill_color=_FILL, line_color=None)
    return plot


def _plot(name: str, *, bottom: int) -> Plot:
    return Plot(
        name=name,
        x_range=Range1d(start=0, end=1, syncable=False),
        y_range=Range1d(start=0, end=1, syncable=False),
        sizing_mode="stretch_both",
        toolbar_location=None,
        title=None,
        frame_align=False,
        context_menu=None,
        lod_threshold=None,
        outline_line_color=None,
        background_fill_color=COLOURS["pane"],
        border_fill_color=COLOURS["pane"],
        min_border=0,
        min_border_top=_HEADING,
        min_border_bottom=bottom,
        stylesheets=[stylesheet(VIZ / "css" / "pane.css")],
    )


def _layer(plot: Plot, name: str, kind: type[Glyph], **style: Any) -> None:
    settings: dict[str, Any] = {setting: field(column) for setting, column in _COLUMNS[kind].items()} | style
    columns = [setting.field for setting in settings.values() if hasattr(setting, "field")]
    source = ColumnDataSource({column: [] for column in columns}, syncable=False)
    glyph = kind(syncable=False, **settings)
    renderer = GlyphRenderer(
        name=name, data_source=source, glyph=glyph, selection_glyph=None, nonselection_glyph=None
    )
    plot.renderers.append(renderer)


def _text(plot: Plot, name: str, *, bold: bool = False, **style: Any) -> None:
    weight = "bold" if bold else "normal"
    _layer(plot, name, Text, text_font=value(FONT), text_font_style=weight, text_baseline="middle", **style)
