"""Asia, with a query that never ends by itself."""

from pathlib import Path

import panel as pn

import bucketscope as bs
from bucketscope.apps import outcome
from tests.browser import stalling

network = bs.load("asia")
stalling.stopped_files[network] = Path(pn.state.session_args["stopped"][0].decode())
outcome.infer = stalling.infer
bs.explore(network).servable()
