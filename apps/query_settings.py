"""A query as the plain values that Python reads from a widget and sets on it."""

from dataclasses import replace
from typing import Any, NoReturn

from bucketscope.apps.query import Query
from bucketscope.apps.samples import sample
from bucketscope.apps.share.scenario import EXPLORE_ALGORITHMS
from bucketscope.engine import checks
from bucketscope.engine.errors import ImpossibleEvidence, InputError
from bucketscope.engine.infer import plan
from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.order import HEURISTICS
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.sample_networks import SAMPLES, load

SAMPLED = "sampled"
WIDGET_ALGORITHMS = (*EXPLORE_ALGORITHMS, SAMPLED)


def _refuse(self: object, *_: Any, **__: Any) -> NoReturn:
    raise InputError(
        "Changing this in place would not reach the widget. Assign a new value, "
        'as in `app.evidence |= {"A": "x"}` or `app.constraints += ["A != B"]`.'
    )


class _FixedDict(dict[str, Any]):
    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _FixedList(list[Any]):
    __setitem__ = __delitem__ = append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        return [*self, *checks.names(other)]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def settings_of(query: Query) -> dict[str, Any]:
    """Each is in the shortest form that `infer` takes."""
    observed = [finding for finding in query.findings if finding.is_observation]
    return {
        "network": query.network,
        "evidence": _FixedDict({finding.given: _observation(query.network, finding) for finding in observed}),
        "constraints": _FixedList(query.constraints),
        "algorithm": SAMPLED if query.estimating else query.algorithm,
        "order": query.order if isinstance(query.order, str) else _FixedList(query.order),
    }


def changed(query: Query, settings: dict[str, Any]) -> Query:
    """The query with some settings replaced. Another network drops the findings that were for the last."""
    if "network" in settings and (network := opened(settings["network"])) is not query.network:
        query = query.on(network)
    if "evidence" in settings or "constraints" in settings:
        given = Query.checked(query.network, settings.get("evidence"), settings.get("constraints")).findings
        kinds = {True: "evidence", False: "constraints"}
        kept = [finding for finding in query.findings if kinds[finding.is_observation] not in settings]
        query = replace(query, findings=(*kept, *given))
    if "algorithm" in settings:
        query = _solved_by(query, settings["algorithm"])
    return _ordered(query, settings["order"]) if "order" in settings else query


def opened(model: Any) -> Network:
    return sample(model.lower()) if isinstance(model, str) and model.lower() in SAMPLES else load(model)


def _observation(network: Network, finding: Finding) -> Any:
    weights = finding.weights or {}
    if any(weight != 1 for weight in weights.values()):
        return _FixedDict({state: weights.get(state, 0.0) for state in network.states(finding.given)})
    return next(iter(weights)) if len(weights) == 1 else frozenset(weights)


def _solved_by(query: Query, algorithm: Any) -> Query:
    if (name := str(algorithm).lower()) in ALGORITHMS and name not in WIDGET_ALGORITHMS:
        raise InputError(
            f"Explore does not run {name}. Use the Approximate tab, `app.panes.error` or `bs.infer`."
        )
    if checks.one_of("algorithm", algorithm, WIDGET_ALGORITHMS) == SAMPLED:
        return replace(query, estimating=True)
    return replace(query, algorithm=name, estimating=False)


def _ordered(query: Query, order: Any) -> Query:
    """Planning checks the order, reads its file, and fills in what `...` leaves open."""
    if isinstance(order, str) and order in HEURISTICS:
        return replace(query, order=order)
    is_listed = isinstance(order, list | tuple)
    try:
        planned = plan(query.network, query.evidence, query.constraints, algorithm="elim-bel", order=order)
    except ImpossibleEvidence:
        planned = plan(query.network, algorithm="elim-bel", order=order)
    network = query.network
    first = [str(name) for name in order if name is not ...] if is_listed else []
    return query.ordered([name for name in (*first, *planned.order) if name in network])
