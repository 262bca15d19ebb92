"""The graph that an order works on, and the edges that it adds."""

from itertools import combinations

from bucketscope.engine.planning.plan import Plan

Edge = tuple[str, str]


def induced_graph(plan: Plan) -> tuple[list[Edge], list[list[Edge]]]:
    """The moral graph's edges, and per bucket the fill edges that eliminating its variable adds.

    Constraints link their variables as tables do. Variables that have no bucket are left out.
    """
    names, tree = plan.problem.names, plan.tree
    seen: set[tuple[int, int]] = set()

    def new_edges(table: int) -> list[Edge]:
        pairs = [pair for pair in combinations(tree.scope(table), 2) if pair not in seen]
        seen.update(pairs)
        return [(names[one], names[other]) for one, other in pairs]

    moral = [edge for table in range(tree.first_message) for edge in new_edges(table)]
    return moral, [new_edges(table) for table in range(tree.first_message, len(tree.home))]
