"""The sample networks, of which all pages share one copy."""

from bucketscope.engine.model.network import Network
from bucketscope.sample_networks import load

_samples: dict[str, Network] = {}


def sample(name: str) -> Network:
    """Networks are read-only, so sharing one also shares its layout and its prior."""
    return _samples.get(name) or _samples.setdefault(name, load(name))


def is_sample(network: Network) -> bool:
    return _samples.get(network.name) is network


def table_bytes(network: Network) -> int:
    """What keeping it costs a page. The samples are everyone's."""
    return 0 if is_sample(network) else sum(factor.values.nbytes for factor in network.factors)
