# The public names. lazy_loader reads this file, and takes only relative imports.
from .apps.export.files import export
from .apps.learn.widget import lesson, practice
from .apps.share.scenario import Scenario, load_scenario
from .apps.widget import explore
from .engine.errors import Cancelled, Error, ImpossibleEvidence, InputError, NoEstimate, TooLarge
from .engine.experiments.compare import Comparison, compare, comparison
from .engine.experiments.cost_model import CostModel
from .engine.experiments.random_networks import random_network
from .engine.experiments.sweep import sweep
from .engine.formats.building import build
from .engine.formats.family import TableError
from .engine.formats.files import save
from .engine.formats.source import InputWarning
from .engine.infer import infer, plan
from .engine.model.constraint import Constraint
from .engine.model.factor import Factor
from .engine.model.network import Network
from .engine.planning.plan import Plan
from .engine.progress import Progress
from .engine.run import Run
from .engine.saved_run import load_run
from .sample_networks import grid, load, pedigree, rbm, samples

__all__ = [
    "Cancelled",
    "Comparison",
    "Constraint",
    "CostModel",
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
    "Scenario",
    "TableError",
    "TooLarge",
    "build",
    "compare",
    "comparison",
    "explore",
    "export",
    "grid",
    "infer",
    "lesson",
    "load",
    "load_run",
    "load_scenario",
    "pedigree",
    "plan",
    "practice",
    "random_network",
    "rbm",
    "samples",
    "save",
    "sweep",
]
