"""The Approximate screen on a grid, leaving a file when a run is stopped."""

from pathlib import Path

import panel as pn

import bucketscope as bs
from bucketscope.apps import workbench
from tests.browser import stalling

network = bs.grid(10)
stalling.stopped_files[network] = Path(pn.state.session_args["stopped"][0].decode())
workbench.infer = stalling.infer
bs.explore(network, screen="approximate").servable()
