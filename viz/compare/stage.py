"""The figures of the Compare screen, as plain Bokeh models whose layers the browser fills."""

from typing import Any, cast

from bokeh.core.properties import field
from bokeh.models import Line, Plot, Quad, Scatter, Segment

from bucketscope.viz.assets import VIZ, stylesheet
from bucketscope.viz.figures import FILL, STROKE, add_axis, add_layer, add_text, blank_plot
from bucketscope.viz.stage import animate
from bucketscope.viz.theme import COLOURS


def compare_plots(channel: str) -> dict[str, Plot]:
    """Put the plots in any layout. On the `Channel` named `channel`:

    - they hear `show` {charts}, each plot's data by its name, and `outdated` flag, which dims the buckets;
    - they say `awake`, and `open` {algorithm, variable} when a bucket's bar is clicked.
    """
    plots = [
        _buckets(),
        _curves("costs", "expected cost, log10 scale"),
        _curves("sweep_time", "seconds, log10 scale"),
        _curves("sweep_size", "entries, log10 scale"),
    ]
    for plot in plots:
        plot.update(min_border_left=62, min_border_right=18)
        cast(Any, plot.left[0]).ticker.desired_num_ticks = 7
        plot.stylesheets = [
            stylesheet(*(VIZ / "css" / f"{name}.css" for name in ("pane", "chart", "compare")))
        ]
    animate(plots, "compare/stage", channel)
    return {str(plot.name): plot for plot in plots}


def _buckets() -> Plot:
    plot = blank_plot("buckets", bottom=78)
    add_axis(plot, "left", "entries, log10 scale", powers=True)
    add_layer(plot, "bands", Quad, fill_color=COLOURS["belief-wash"], line_color=None, fill_alpha=0.8)
    add_layer(plot, "bars", Quad, fill_color=FILL, line_color=None)
    _marks(plot)
    return plot


def _curves(name: str, label: str) -> Plot:
    plot = blank_plot(name, bottom=46)
    add_axis(plot, "left", label, powers=True)
    add_axis(plot, "below", " ")
    add_layer(plot, "bands", Quad, fill_color=COLOURS["page"], line_color=None, fill_alpha=0.7)
    add_layer(plot, "rules", Line, line_color=COLOURS["muted"], line_dash=[4, 3])
    add_layer(plot, "whiskers", Segment, line_color=STROKE, line_width=1.2)
    add_layer(plot, "strokes", Segment, line_color=STROKE, line_width=2.2, line_cap="round")
    _marks(plot)
    add_layer(plot, "rings", Scatter, fill_color=None, line_color=COLOURS["ink"], line_width=1.8)
    add_text(plot, "labels", bold=True, text_align=field("align"), x_offset=field("shift"))
    return plot


def _marks(plot: Plot) -> None:
    add_layer(
        plot, "marks", Scatter, marker=field("shape"), fill_color=FILL, line_color=STROKE, line_width=1.3
    )
