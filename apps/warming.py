"""Doing once, as early as a server allows, what a visitor would otherwise wait for."""

import gc
import threading
from functools import cache
from importlib import import_module

from bokeh.settings import settings


@cache
def warm_up() -> None:
    """For a server only, since what exists by now is never collected. It refuses a faulty budget.

    Call it before importing the rest of the app, which then imports in two thirds of the time.
    """
    gc.disable()
    try:
        import_module("bucketscope.apps.widget")
        from bucketscope.apps.jobs import budgets
        from bucketscope.apps.jobs.visitors import served_context

        budgets.check_all()
        settings.perform_document_validation.set_value(False)  # a tenth of the making of each page
        if served_context():  # the first visitor's browser can load its scripts meanwhile
            threading.Thread(target=_rehearse, name="bucketscope-warming", daemon=True).start()
        else:
            _rehearse()
            gc.collect()
        gc.freeze()  # a full collection stalls every page, and would mostly be walking the libraries
    finally:
        gc.enable()


def _rehearse() -> None:
    """Load the compiled engine and Graphviz."""
    from bucketscope.apps.outcome import work_out
    from bucketscope.apps.query import Query
    from bucketscope.apps.samples import sample
    from bucketscope.engine.progress import Progress
    from bucketscope.viz.picture import picture

    network = sample("asia")
    work_out(Query(network).clicked("either", "no"), Progress())
    picture(network)
