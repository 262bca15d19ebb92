"""A visualiser and engine for inference in graphical models with determinism."""

from typing import TYPE_CHECKING, Any

from bucketscope.engine.errors import Cancelled, Error, ImpossibleEvidence, InputError, NoEstimate, TooLarge
from bucketscope.engine.formats.files import save
from bucketscope.engine.formats.source import InputWarning
from bucketscope.engine.infer import infer, plan
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.progress import Progress
from bucketscope.engine.run import Run
from bucketscope.engine.saved_run import load_run
from bucketscope.sample_networks import grid, load, pedigree, rbm, samples

if TYPE_CHECKING:
    from bucketscope.apps.shell import explore

__all__ = [
    "Cancelled",
    "Constraint",
    "Error",
    "Factor",
    "ImpossibleEvidence",
    "InputError",
    "InputWarning",
    "Network",
    "NoEstimate",
    "Plan",
    "Progress",
    "Run",
    "TooLarge",
    "explore",
    "grid",
    "infer",
    "load",
    "load_run",
    "pedigree",
    "plan",
    "rbm",
    "samples",
    "save",
]


def __getattr__(name: str) -> Any:
    # Panel takes a second to import, and only the app needs it.
    if name == "explore":
        from bucketscope.apps.shell import explore

        return explore
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
