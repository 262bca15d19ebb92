"""A visualiser and engine for inference in graphical models with determinism."""

import concurrent.futures.thread  # noqa: F401 (it cannot be imported once the main thread has ended)
from importlib import import_module

import lazy_loader
import numpy  # noqa: F401 (two threads that import it at once can fail)

from bucketscope.engine.displayed import Displayed

# Each name of __init__.pyi is imported on first use: Numba, Bokeh and Panel take half a second apiece.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

Displayed._repr_html_ = lambda shown: import_module("bucketscope.viz.display").html(shown)
Displayed._repr_svg_ = lambda shown: import_module("bucketscope.viz.display").picture(shown)
