"""Compare, on Insurance with ThisCarCost = Million. A cancelled sweep leaves the file named `stopped`."""

from pathlib import Path

import panel as pn

import bucketscope as bs
from bucketscope.apps.compare import sweep_view
from tests.browser import compare_watching

network = bs.load("insurance")
for name in pn.state.session_args.get("stopped", []):
    compare_watching.stopped_files[network] = Path(name.decode())
sweep_view.sweep = compare_watching.sweep
bs.explore(network, {"ThisCarCost": "Million"}, screen="compare").servable()
