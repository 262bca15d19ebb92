"""Writes the stage alone to the HTML file named. A process of its own shows that it needs no Panel."""

import sys
from pathlib import Path

from bokeh.embed import file_html
from bokeh.layouts import column, row
from bokeh.resources import INLINE

import bucketscope as bs
from bucketscope.viz.picture import picture
from bucketscope.viz.stage import Stage
from bucketscope.viz.story import story


def asia_run():
    return bs.infer(bs.load("asia"), {"either": "no"}, algorithm="elim-pd")


if __name__ == "__main__":
    run = asia_run()
    stage = Stage("alone", picture(run.network), story(run))
    panes = row(stage.network, stage.tree, stage.sizes, sizing_mode="stretch_both")
    page = column(panes, stage.timeline, sizing_mode="stretch_both")
    Path(sys.argv[1]).write_text(file_html(page, INLINE), encoding="utf-8")
