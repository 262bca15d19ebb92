"""How the user has arranged the view. It speaks of variables by name, so it is checked against a network."""

import msgspec

from bucketscope.apps.share.schema import CompareLayout, Layout, Plain, typed
from bucketscope.engine import checks
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.network import Network
from bucketscope.viz.compare.cost import slid_model
from bucketscope.viz.compare.series import NAMES


def checked_layout(layout: object, network: Network) -> Plain:
    """A copy as JSON would give it back, without the fields that have their defaults."""
    own = typed(layout, Layout, "layout")
    names: list[str | None] = []
    if own.network:
        names += [
            own.network.neighbours,
            own.network.selected,
            own.network.states,
            *(own.network.moved or ()),
        ]
    if own.panel:
        names += [own.panel.variable, *(own.panel.joint or ())]
    try:
        for name in names:
            if name is not None:
                network.index(name)
        if own.panel and own.panel.variable is not None and own.panel.state is not None:
            network.state_index(network.index(own.panel.variable), own.panel.state)
        if own.compare:
            _check_compare(own.compare)
    except InputError as fault:
        raise InputError(f"layout: {fault}") from None
    return msgspec.json.decode(msgspec.json.encode(own))


def _check_compare(section: CompareLayout) -> None:
    for algorithms in (
        section.query and section.query.algorithms,
        section.sweep and section.sweep.algorithms,
    ):
        for name in algorithms or ():
            checks.one_of("algorithm", name, NAMES)
    if section.cost:
        slid_model(msgspec.to_builtins(section.cost))
