"""The fields of a scenario, version 1, and their types. docs/scenarios.md says what each one means."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from bucketscope.apps.messages import Count
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.network import Kind

FORMAT = "bucketscope scenario"
VERSION = 1

Plain = dict[str, Any]
Length = Annotated[float, Meta(ge=-1e12, le=1e12)]
Zoom = Annotated[float, Meta(ge=1e-9, le=1e6)]
Place = tuple[Length, Length]

_Fields = TypeVar("_Fields")


class Fields(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt field is refused, since skipping it would open another scenario than its author meant."""


class Table(Fields):
    variables: list[str]
    rows: list[list[float]]
    normalised: bool = True


class Model(Fields, kw_only=True):
    name: str = ""
    kind: Kind
    variables: dict[str, list[str]]
    tables: list[Table]
    positions: dict[str, Place] = {}
    stored_evidence: dict[str, str] = {}


class Entry(Fields):
    """One finding."""

    variable: str | None = None
    state: str | None = None
    states: list[str] | None = None
    likelihoods: dict[str, float] | None = None
    rule: str | None = None
    table: list[str] | None = None
    allowed: list[Any] | None = None


class Camera(Fields):
    centre: Place
    zoom: Zoom


class NetworkLayout(Fields):
    camera: Camera | None = None
    neighbours: str | None = None
    selected: str | None = None
    states: str | None = None
    follow: bool = False
    moved: dict[str, Place] | None = None


class Scroll(Fields):
    scroll: Length = 0
    zoom: Zoom = 1


class TimelineLayout(Fields):
    steps: Literal["removal", "bucket", "phase"] = "removal"
    speed: Zoom = 1


class PanelLayout(Fields):
    tab: Literal["tables", "why", "ask", "order", "marginals"]
    wide: bool = False
    variable: str | None = None
    state: str | None = None
    bucket: str | None = None
    removal: Count | None = None
    cell: tuple[Literal["product", "message"], Count] | None = None
    follow: bool = True
    rule: str = ""
    explanation: bool = False
    joint: list[str] | None = None
    graph: bool = False
    filter: str = ""
    observed: bool = False


class ComparisonSettings(Fields):
    algorithms: list[str] | None = None
    i_bound: Annotated[int, Meta(ge=1, le=100)] | None = None
    quick: bool = False


class CostSettings(Fields):
    n: int | None = None
    k: int | None = None
    d: int | None = None
    q: float | None = None
    m: int | None = None
    c: float | None = None


class SweepForm(Fields):
    """The boxes hold their text as it was typed, which is checked when the sweep is run."""

    network: Literal["alone", "findings", "random"] | None = None
    vary: Literal["determinism", "constraints", "looseness", "observations", "i_bound"] | None = None
    values: str | None = None
    queries: str | None = None
    determinism: str | None = None
    constraints: str | None = None
    looseness: str | None = None
    observations: str | None = None
    i_bound: str | None = None
    literal: bool = False
    algorithms: list[str] | None = None


class CompareLayout(Fields):
    view: Literal["query", "cost", "sweep"] = "query"
    query: ComparisonSettings | None = None
    cost: CostSettings | None = None
    sweep: SweepForm | None = None


class ApproximateLayout(Fields):
    algorithm: Literal["wmb", "dbe", "neurobe", "neurobe-guided", "sampled"]
    i_bound: Count | None = None
    auto_bound: bool | None = None
    preset: str | None = None
    sized_network: bool | None = None
    sized_samples: bool | None = None
    weighted_loss: bool | None = None
    passes: Count | None = None
    seconds: Annotated[float, Meta(gt=0, le=1e9)] | None = None
    tuples: Count | None = None
    seed: Count | None = None
    bucket_errors: bool | None = None
    exact_buckets: list[str] | None = None


class Layout(Fields):
    network: NetworkLayout | None = None
    tree: Scroll | None = None
    sizes: Scroll | None = None
    timeline: TimelineLayout | None = None
    panel: PanelLayout | None = None
    compare: CompareLayout | None = None
    approximate: ApproximateLayout | None = None


class Document(Fields):
    format: str
    version: int
    model: str | Model
    findings: list[Entry] | None = None
    algorithm: str = "elim-pd"
    estimating: bool = False
    order: str | list[str] = "auto"
    screen: str = "explore"
    step: Count | None = None
    layout: Layout | None = None


def typed(plain: object, kind: type[_Fields], root: str = "") -> _Fields:
    """`root` is where `plain` stands in a scenario, for the message."""
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError as fault:
        cause, _, path = str(fault).partition(" - at `$")
        place = (root + path.rstrip("`")).lstrip(".")
        raise InputError(f"{place}: {cause}." if place else f"{cause}.") from None


def check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"Its version is missing or damaged. This bucketscope writes version {VERSION}.")
    if version > VERSION:
        raise InputError(
            f"It is in version {version} of the format, from a newer bucketscope, and this one reads up to "
            f"version {VERSION}. Upgrade bucketscope to open it."
        )
