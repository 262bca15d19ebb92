"""Explore's Bokeh figures: their axes and named layers, bottom layer first.

A layer is only described here, as a JSON text among its figure's `tags`. js/canvas.js makes its Bokeh models
and fills them. In Python they would be most of the cost of each page, and the server has no use for them.
"""

import json
from typing import Any, Literal

from bokeh.core.properties import field
from bokeh.models import (
    AdaptiveTicker,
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
FILL, STROKE, WEIGHT = field("fill"), field("stroke"), field("weight")


def network_figure() -> Plot:
    plot = blank_plot("network", bottom=30)
    outlined = {"fill_color": FILL, "line_color": STROKE, "line_dash": field("dash")}
    add_layer(plot, "far_edges", Line, line_color=COLOURS["edge"], line_width=0.7, line_alpha=0.7)
    add_layer(plot, "edges", Line, line_color=COLOURS["edge"], line_width=1.1)
    add_layer(plot, "lit_edges", Line, line_color=COLOURS["belief"], line_width=1.8)
    add_layer(plot, "moral_edges", Line, line_color=COLOURS["muted"], line_width=1.3, line_dash=[2, 3])
    add_layer(plot, "far_fill_edges", Line, line_color=COLOURS["forced"], line_width=0.7, line_alpha=0.6)
    add_layer(plot, "fill_edges", Line, line_color=COLOURS["forced"], line_width=1.6, line_dash=[8, 4])
    add_layer(plot, "new_fill_edges", Line, line_color=COLOURS["active"], line_width=3, line_dash=[8, 4])
    add_layer(plot, "chain_edges", Line, line_color=COLOURS["pruned"], line_width=3)
    add_layer(plot, "ties", Segment, line_color=STROKE, line_width=WEIGHT, line_dash=[5, 3])
    add_layer(
        plot, "halos", Quad, fill_color=FILL, fill_alpha=field("alpha"), line_color=None, border_radius=7
    )
    add_layer(plot, "tiles", Quad, **outlined)
    add_layer(plot, "landmarks", Quad, fill_color=None, line_color=COLOURS["muted"], line_width=1.8)
    add_layer(plot, "cards", Quad, **outlined, line_width=WEIGHT, border_radius=4)
    add_layer(plot, "headers", Quad, fill_color=FILL, line_color=None, border_radius=(4, 4, 0, 0))
    add_layer(
        plot, "arrows", Scatter, marker="triangle", angle=field("angle"), fill_color=FILL, line_color=None
    )
    add_layer(plot, "tracks", Quad, fill_color=FILL, line_color=None)
    add_layer(plot, "bars", Quad, fill_color=FILL, line_color=None)
    add_layer(plot, "priors", Segment, line_color=COLOURS["ink"], line_width=1)
    add_layer(plot, "knots", Scatter, fill_color=FILL, line_color=None)
    add_layer(plot, "squares", Quad, fill_color=COLOURS["rule"], line_color=COLOURS["pane"])
    add_layer(
        plot, "marks", Scatter, marker=field("shape"), fill_color=FILL, line_color=STROKE, line_width=1.4
    )
    add_layer(plot, "frames", Quad, fill_color=None, line_color=COLOURS["rule"], line_width=1.5)
    add_layer(plot, "stars", Scatter, marker="star", fill_color=COLOURS["rule"], line_color=None)
    add_layer(plot, "badges", Quad, fill_color=COLOURS["pruned"], line_color=COLOURS["pane"], border_radius=7)
    add_layer(plot, "plates", Quad, fill_color=COLOURS["pane"], line_color=COLOURS["line"], border_radius=3)
    add_text(plot, "names", bold=True)
    add_text(plot, "states")
    add_text(plot, "numbers", text_align="right")
    add_text(plot, "tags", text_align="center")
    add_text(plot, "ranks", bold=True, text_align="center")
    add_layer(plot, "strikes", Segment, line_color=COLOURS["pruned"], line_width=1.3)
    add_layer(plot, "exclusions", Segment, line_color=COLOURS["ink"], line_width=1.2, line_dash=[2, 2])
    return plot


def tree_figure() -> Plot:
    plot = blank_plot("tree", bottom=8)
    add_layer(plot, "bands", Quad, fill_color=FILL, line_color=None, border_radius=4)
    add_layer(plot, "profile", Quad, fill_color=FILL, line_color=None)
    add_layer(plot, "thumb", Quad, fill_color=None, line_color=COLOURS["muted"], border_radius=2)
    add_layer(plot, "waiting_branches", Line, line_color=COLOURS["line"], line_width=2)
    add_layer(plot, "done_branches", Line, line_color=COLOURS["belief-pale"], line_width=2)
    add_layer(plot, "lit_branches", Line, line_color=COLOURS["active"], line_width=3)
    add_layer(plot, "buckets", Scatter, fill_color=FILL, line_color=STROKE, line_width=1.5)
    add_text(plot, "names", bold=True)
    add_text(plot, "scopes")
    add_text(plot, "numbers", text_align="right")
    return plot


def sizes_figure() -> Plot:
    """Heights are log10 of the sizes on a linear axis, since a size can be beyond the range of a float."""
    plot = blank_plot("sizes", bottom=28)
    plot.update(min_border_top=_HEADING + 26, min_border_left=60, min_border_right=12)
    add_axis(plot, "left", "entries, log10 scale", powers=True)
    add_layer(plot, "bands", Quad, fill_color=FILL, line_color=None)
    add_layer(plot, "ghosts", Quad, fill_color=COLOURS["line"], line_color=None)
    add_layer(plot, "bars", Quad, fill_color=FILL, line_color=None)
    add_layer(plot, "dropped", Quad, fill_color=COLOURS["pruned"], line_color=None)
    return plot


def blank_plot(name: str, *, bottom: int) -> Plot:
    plot = Plot(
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
    vars(plot)["_check_missing_renderers"] = None  # Bokeh would warn of a figure with no layers
    return plot


def add_axis(
    plot: Plot, side: Literal["left", "below"], label: str, *, powers: bool = False, whole: bool = False
) -> None:
    """With `powers` the axis runs in log10 and its labels are the numbers themselves."""
    ticker = AdaptiveTicker(min_interval=int(powers or whole), desired_num_ticks=4, num_minor_ticks=0)
    axis = LinearAxis(
        axis_label=label,
        axis_label_text_font_style="normal",
        axis_label_standoff=9,
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
    )
    labels = script(VIZ / "js" / ("size_ticks.js" if powers else "plain_ticks.js"))
    axis.update(ticker=ticker, formatter=CustomJSTickFormatter(code=labels))
    for text in ("axis_label", "major_label"):
        style = {"font": FONT, "font_size": "11px", "color": COLOURS["muted"]}
        axis.update(**{f"{text}_text_{name}": setting for name, setting in style.items()})
    plot.add_layout(axis, side)
    plot.add_layout(
        Grid(dimension=1 if side == "left" else 0, ticker=ticker, grid_line_color=COLOURS["track"])
    )


def add_layer(plot: Plot, name: str, kind: type[Glyph], **style: Any) -> None:
    settings: dict[str, Any] = {setting: field(column) for setting, column in _COLUMNS[kind].items()} | style
    layer = {"name": name, "type": kind.__name__, "style": settings}
    plot.tags.append(json.dumps(layer, default=lambda column: {"field": column.field}))


def add_text(plot: Plot, name: str, *, bold: bool = False, **style: Any) -> None:
    weight = "bold" if bold else "normal"
    add_layer(plot, name, Text, text_font=FONT, text_font_style=weight, text_baseline="middle", **style)
