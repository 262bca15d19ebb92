"""The figures, the timeline and the script that animates them, as plain Bokeh models."""

from bokeh.models import CustomJS, Spacer

from bucketscope.viz import figures
from bucketscope.viz.assets import VIZ, script, stylesheet
from bucketscope.viz.theme import COLOURS, FONT, font_urls


class Stage:
    """Put `network`, `tree`, `sizes` and `timeline` in any layout. They need no Python once shown.

    `picture` and `story` are the JSON texts to open with. The rest of a page talks to the stage through
    the `Channel` (js/channel.js) named `channel`:

    - the stage hears `show` {picture, story}, `seek` step, `mark` variable, `key` event and `busy` flag;
    - it says `awake`, `marked` variable, and `pick` {variable, state, shift} when a state is clicked.
    """

    def __init__(self, channel: str, picture: str = "", story: str = "") -> None:
        self.network = figures.network_figure()
        self.tree = figures.tree_figure()
        self.sizes = figures.sizes_figure()
        self.timeline = Spacer(
            name="timeline",
            sizing_mode="stretch_width",
            height=82,
            stylesheets=[stylesheet(VIZ / "css" / "timeline.css")],
        )
        plots = {"network": self.network, "tree": self.tree, "sizes": self.sizes}
        wake = CustomJS(
            code=script(VIZ / "js" / "stage.js"),
            module=True,
            args={
                "plots": plots,
                "timeline": self.timeline,
                "channel": channel,
                "theme": {"colours": COLOURS, "font": FONT, "fontUrls": font_urls()},
                "opening": {"picture": picture, "story": story},
            },
        )
        # A figure learns its size when it first appears, in a page, a notebook or a file alike.
        for plot in plots.values():
            plot.js_on_change("inner_width", wake)
            plot.js_on_change("inner_height", wake)
