"""The app, for `panel serve apps/explore.py --address localhost`."""

import bucketscope as bs
from bucketscope.apps.warming import warm_up

if __name__.startswith("bokeh_app"):
    warm_up()
    bs.explore().servable(title="bucketscope")
