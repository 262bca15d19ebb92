"""What a set of uploaded files holds. Their names are only labels: nothing here touches a disk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bucketscope.apps.input_warnings import noting_warnings
from bucketscope.apps.query import Query
from bucketscope.apps.share.scenario import Scenario, holds_scenario, parse_scenario
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.evidence import parse_evidence
from bucketscope.engine.formats.files import READERS, extension, parse_network
from bucketscope.engine.formats.order import parse_order
from bucketscope.engine.formats.source import Source
from bucketscope.engine.infer import plan
from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.network import Network
from bucketscope.engine.wording import count, listing

_SIDECARS = {
    **dict.fromkeys((".evid", ".evidence"), "evidence"),
    **dict.fromkeys((".ord", ".order", ".elim", ".vo"), "order"),
}
_ENDINGS = "An evidence file's name must end in .evid, and an order's in .ord, .order, .elim or .vo."


@dataclass
class Upload:
    """`told` has a sentence per file. A `scenario` comes alone, and takes the place of the whole view."""

    network: Network
    evidence: dict[str, str] | None = None
    order: tuple[str, ...] = ()
    scenario: Scenario | None = None
    told: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def applied_to(self, query: Query) -> Query:
        """Evidence takes the place of the open network's observations. Its rules stay."""
        if self.network is not query.network:
            query = query.on(self.network)
        if self.evidence is not None:
            query = query.retracting(*(finding for finding in query.findings if finding.is_observation))
            query = observing(query, self.evidence)
        return replace(query, order=self.order) if self.order else query


def observing(query: Query, evidence: Mapping[str, str]) -> Query:
    kept = [f for f in query.findings if not (f.is_observation and f.given in evidence)]
    new = [Finding(name, (query.network.index(name),), {state: 1.0}) for name, state in evidence.items()]
    return replace(query, findings=(*kept, *new))


def read_upload(files: Sequence[tuple[str, bytes]], open_network: Network) -> Upload:
    """One fault refuses all the files. Without a network among them, they are about `open_network`."""
    sources: dict[str, Source] = {}
    for name, data in files:
        given = Source.from_bytes(name, data)
        if holds_scenario(given):
            if len(files) > 1:
                raise InputError(f"Open {name} by itself: a scenario has its own network and findings.")
            scenario = parse_scenario(given)
            told = f"Opened the scenario {name}: {count(len(scenario.query.findings), 'finding')}."
            return Upload(scenario.query.network, scenario=scenario, told=[told])
        if extension(name) == ".toml":
            raise InputError(
                f"{name} is not a network. If it is a lesson, go to Learn and press Open a lesson."
            )
        role = _SIDECARS.get(extension(name), "network")
        if role in sources:
            raise InputError(
                f"Open one {role} file at a time, not {sources[role].name} and {name}. {_ENDINGS}"
            )
        sources[role] = given
    upload = Upload(open_network)
    if source := sources.get("network"):
        with noting_warnings(upload.warnings):
            upload.network = _network(source)
        upload.told.append(f"Opened {source.name}: {count(len(upload.network.names), 'variable')}.")
    if source := sources.get("evidence"):
        upload.evidence = parse_evidence(source, upload.network)
        upload.told.append(f"Applied {source.name}: {count(len(upload.evidence), 'observation')}.")
    if source := sources.get("order"):
        listed = parse_order(source, upload.network)
        rest = _left_out(upload.network, listed)
        upload.order = (*listed, *rest)
        upload.told.append(f"Took the order from {source.name}, eliminated first to last.")
        if rest:
            upload.warnings.append(f"{source.name} leaves out {listing(rest)}, which will go last.")
    return upload


def _network(source: Source) -> Network:
    try:
        return parse_network(source)
    except InputError as fault:
        if any(extension(source.name) in reader.extensions for reader in READERS):
            raise
        raise InputError(f"{fault} {_ENDINGS}") from None


def _left_out(network: Network, listed: list[str]) -> list[str]:
    """An order may skip observed variables, but the user is free to retract those."""
    known = set(listed)
    if len(known) == len(network.names):
        return []
    whole = plan(network, algorithm="elim-bel", order=[*listed, ...]).order
    return [name for name in whole if name not in known]
