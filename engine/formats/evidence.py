"""Reads UAI and Ergo evidence files."""

from bucketscope.engine.formats.number_stream import NumberStream, first_word
from bucketscope.engine.formats.source import FilePath, Source
from bucketscope.engine.model.network import Network


def read_evidence(path: FilePath, network: Network) -> dict[str, str]:
    return parse_evidence(Source.read(path), network)


def parse_evidence(source: Source, network: Network) -> dict[str, str]:
    """The observed state of each variable, by name. The file counts variables and states from zero.

    It holds `n` and then `n` pairs, or the same after a count of samples, which must be one.
    """
    heading, at = first_word(source)
    numbers = NumberStream(source, at + len(heading) if heading.upper() == "EVID" else 0)
    values = numbers.peek().tolist()
    samples = _count_samples(values)
    is_plain_list = bool(values) and len(values) == 1 + 2 * values[0]
    if samples is not None and not is_plain_list:
        numbers.integer("the number of samples")
        if samples > 1:
            raise numbers.error(f"the file holds {samples} samples of evidence. Give one sample per file.")

    evidence: dict[str, str] = {}
    count = numbers.integer("the number of observations")
    for _ in range(count):
        variable = numbers.integer("an observed variable", most=len(network.names) - 1)
        name, states = network.names[variable], network.state_names[variable]
        state = states[numbers.integer(f"the state of variable {name}", most=len(states) - 1)]
        if evidence.setdefault(name, state) != state:
            raise numbers.error(f"variable {name} is observed as both {evidence[name]} and {state}.")
    numbers.expect_end(f"the {count} observations that it announces")
    return evidence


def _count_samples(values: list[float]) -> int | None:
    """The leading count, if exactly that many lists of pairs follow it."""
    samples, place = 0, 1
    while place < len(values) and values[place].is_integer() and values[place] >= 0:
        place += 1 + 2 * int(values[place])
        samples += 1
    return samples if place == len(values) and samples == values[0] else None
