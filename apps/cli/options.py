"""The options that several commands share, and their meaning for the engine."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from bucketscope.engine.errors import InputError

if TYPE_CHECKING:
    from bucketscope.engine.model.network import Network

AsJson = Annotated[bool, Parameter(name="--json", help="Print JSON, for another program to read.")]
Algorithms = Annotated[list[str] | None, Parameter(name=["--algorithm", "-a"])]
Queried = Annotated[
    list[str] | None,
    Parameter(
        name=["--query", "-q"], help="The variables whose posteriors are wanted; by default all. Repeatable."
    ),
]

_CONNECT_SECONDS = 10


@Parameter(name="*", group="Findings and settings")
@dataclass
class Observed:
    """
    Args:
        evidence: An observation, as Variable=state or Variable=one,other; or an evidence file. Repeatable.
        evidence_file: A UAI or Ergo file of observations.
        stored_evidence: Apply the findings that are stored in the model's file.
        constraint: A rule that holds, such as "lung != bronc". Repeatable.
    """

    evidence: Annotated[list[str], Parameter(alias="-e", show_default=False)] = field(default_factory=list)
    evidence_file: str | None = None
    stored_evidence: bool = False
    constraint: Annotated[list[str], Parameter(alias="-c", json_list=False, show_default=False)] = field(
        default_factory=list
    )

    def observations(self, network: "Network | None") -> dict[str, Any]:
        from bucketscope.engine.formats.evidence import read_evidence

        if network is None:
            if self.evidence or self.evidence_file or self.stored_evidence:
                raise InputError("Observations of your own need a model.")
            return {}
        if self.stored_evidence and not network.stored_evidence:
            raise InputError("The model's file holds no findings for --stored-evidence to apply.")
        pairs: list[tuple[str, Any]] = list(network.stored_evidence.items()) if self.stored_evidence else []
        if self.evidence_file:
            pairs += read_evidence(self.evidence_file, network).items()
        for text in self.evidence:
            is_file = "=" not in text and ("." in text or "/" in text)
            pairs += read_evidence(text, network).items() if is_file else _observations(text, network)
        found: dict[str, Any] = {}
        for variable, states in pairs:
            if found.setdefault(variable, states) != states:
                raise InputError(f"{variable} is observed twice. For either state, write -e {variable}=a,b.")
        return found


@Parameter(name="*", group="Findings and settings")
@dataclass
class Findings(Observed):
    """
    Args:
        order: auto, min-fill, weighted-min-fill, min-degree, an order file, or names with commas between.
        i_bound: The most variables in a bucket of an approximate algorithm.
        seconds: The time budget of the sampled algorithm.
        setting: Another setting, such as propagate=false, preset=quick or tuples=20000. Repeatable.
        memory: The budget for tables in bytes, such as 4e9.
        seed: Seeds every random choice.
    """

    order: str = "auto"
    i_bound: int | None = None
    seconds: float | None = None
    setting: Annotated[list[str], Parameter(alias="-s", show_default=False)] = field(default_factory=list)
    memory: float | None = None
    seed: int = 0

    def options(self, *taken: str) -> dict[str, Any]:
        """Keyword arguments for the engine. `taken` are those that the command passes itself."""
        own = {"order": _order(self.order), "memory": self.memory, "seed": self.seed}
        settings = dict(map(_setting, self.setting))
        for name in settings:
            if name in (*own, *taken, "network", "evidence", "constraints", "query", "progress"):
                raise InputError(f"{name} is not a setting. See --help for its own option.")
        named = {"i_bound": self.i_bound, "seconds": self.seconds}
        return own | settings | {name: value for name, value in named.items() if value is not None}

    def protect_inputs(self, model: str, output: str) -> None:
        inputs = filter(None, [model, self.order, self.evidence_file, *self.evidence])
        if os.path.realpath(output) in map(os.path.realpath, inputs):
            raise InputError(f"{output} is one of the inputs. Name another file to write.")


@Parameter(name="*", group="Running")
@dataclass
class Running:
    """
    Args:
        output: A CSV file that gets each row as it arrives. Repeat an interrupted command to resume.
        workers: How many local processes to start.
        scheduler: The address of a Dask scheduler, to run on its workers. Needs bucketscope[cluster].
        literal: Draw queries without regard to the network, as the paper's text has it. Many are impossible.
        time_limit: The seconds after which a run is not repeated; by default 0.05.
    """

    output: Annotated[str | None, Parameter(alias="-o")] = None
    workers: int | None = None
    scheduler: str | None = None
    literal: bool = False
    time_limit: float | None = None

    @contextmanager
    def options(self) -> Iterator[dict[str, Any]]:
        own: dict[str, Any] = {"path": self.output, "workers": self.workers, "literal": self.literal}
        if self.time_limit is not None:
            own["time_limit"] = self.time_limit
        if self.scheduler is None:
            yield own
            return
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'bucketscope[cluster]'.") from None
        try:
            client = Client(self.scheduler, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as fault:
            raise InputError(f"Cannot reach a Dask scheduler at {self.scheduler}: {fault}") from None
        with client:
            yield own | {"executor": client}


def split(*lists: str) -> list[str]:
    """
    >>> split("a, b", "c")
    ['a', 'b', 'c']
    """
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


def queried(texts: list[str] | None, network: "Network") -> list[str] | None:
    return texts and [name for text in texts for name in ([text] if text in network else split(text))]


def _order(text: str) -> Any:
    """
    >>> _order("a, b, ...")
    ['a', 'b', Ellipsis]
    """
    if "," not in text or os.path.isfile(text):  # noqa: PTH113 - Path raises if a long list is no file's name
        return text
    return [... if name == "..." else name for name in split(text)]


def _observations(text: str, network: "Network") -> list[tuple[str, Any]]:
    """A comma before `Variable=` starts another observation, unless it is part of a name or a state."""
    whole = _observation(text, network)
    if isinstance(whole[1], str):
        return [whole]
    texts: list[str] = []
    for piece in text.split(","):
        name, sign, _ = piece.partition("=")
        if not texts or (sign and name.strip() in network and "=" in texts[-1]):
            texts.append(piece)
        else:
            texts[-1] += f",{piece}"
    return [_observation(own, network) for own in texts]


def _observation(text: str, network: "Network") -> tuple[str, Any]:
    """Names and states may hold = and commas themselves, so the network's own names decide."""
    first, _, rest = map(str.strip, text.partition("="))
    if not rest:
        raise InputError(f"An observation is written Variable=state, not {text!r}.")
    cuts = ((text[:at].strip(), text[at + 1 :].strip()) for at, sign in enumerate(text) if sign == "=")
    variable, state = next((cut for cut in cuts if cut[0] in network), (first, rest))
    return variable, state if state in network.states(variable) else split(state)


def _setting(text: str) -> tuple[str, Any]:
    name, sign, value = map(str.strip, text.partition("="))
    if not sign:
        raise InputError(f"A setting is written name=value, not {text!r}.")
    name = name.replace("-", "_")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, split(value) if "," in value else value
