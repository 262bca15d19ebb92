"""A rule's text to its tables: parse, resolve, tabulate."""

from bucketscope.engine.errors import TooLarge
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.rules.fault import RuleFault, excerpt
from bucketscope.engine.model.rules.limits import TABLE_LIMITS, TableLimits
from bucketscope.engine.model.rules.parser import parse
from bucketscope.engine.model.rules.resolve import Resolver
from bucketscope.engine.model.rules.tables import Tabulator


def compile_rule(
    text: str, network: Network, first_auxiliary: int, limits: TableLimits = TABLE_LIMITS
) -> tuple[tuple[int, ...], tuple[Factor, ...], tuple[tuple[str, ...], ...]]:
    """The scope, factors and auxiliaries of a `CompiledConstraint`."""
    try:
        formula = Resolver(network).formula(parse(text, network))
    except RuleFault as fault:
        raise fault.in_rule(text) from None
    tabulator = Tabulator(network.cardinalities, limits)
    try:
        tabulator.require(formula)
    except TooLarge as error:
        raise TooLarge(f'The rule "{excerpt(text, 0)[0]}" is too large. {error}', bytes=error.bytes) from None
    return formula.scope, tabulator.factors(first_auxiliary), tuple(tabulator.auxiliaries)
