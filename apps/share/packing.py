"""A query as the parts of a link, which the browser joins with its own view."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from bucketscope.apps.query import Query
from bucketscope.apps.run_record import digest
from bucketscope.apps.samples import is_sample
from bucketscope.apps.share import link
from bucketscope.apps.share.model import plain_model
from bucketscope.apps.share.scenario import plain_query
from bucketscope.apps.share.schema import Plain
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.network import Network

_MOST_CELLS = 2_000_000  # a model with more is not packed for a browser's storage, which would not hold it
_QUICK_SIZE = 20_000  # larger constraints are packed off the event loop
_packed: WeakKeyDictionary[Network, Plain] = WeakKeyDictionary()


def is_quick_to_pack(query: Query) -> bool:
    return (is_sample(query.network) or query.network in _packed) and _size(query) <= _QUICK_SIZE


def _size(query: Query) -> int:
    """The characters and cells of its constraints."""
    return sum(len(given) if isinstance(given, str) else given.allowed.size for given in query.constraints)


def link_parts(query: Query) -> Plain:
    """A part that is too large is empty."""
    network, query_part = query.network, ""
    if network not in _packed:
        _packed[network] = _model_parts(network)
    if _size(query) <= _MOST_CELLS:
        with suppress(InputError):
            query_part = link.query_part(plain_query(query))
    parts = _packed[network]
    return parts | {"query_part": query_part, "is_unpackable": not (parts["model_part"] and query_part)}


def _model_parts(network: Network) -> Plain:
    part = ""
    if is_sample(network) or sum(factor.values.size for factor in network.factors) <= _MOST_CELLS:
        with suppress(InputError):
            part = link.model_part(plain_model(network))
    key = {"name": network.name, "digest": "" if is_sample(network) else digest(network)}
    return {"model_part": part, "model_key": key}
