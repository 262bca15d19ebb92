import itertools
import math

import networkx as nx
import numpy as np
import pytest

import bucketscope as bs
from bucketscope.engine.planning.graph import induced_graph
from tests.engine.oracle import EXACT, enumerated, random_case


def random_graph_model(seed):
    graph = nx.gnm_random_graph(16, 20 + seed % 25, seed=seed)
    sizes = np.random.default_rng(seed).integers(2, 6, len(graph))
    factors = [bs.Factor(edge, np.ones(sizes[list(edge)])) for edge in graph.edges]
    states = {str(v): [str(s) for s in range(size)] for v, size in enumerate(sizes)}
    return graph, sizes, bs.Network(states, factors, kind="markov")


def unlinked(graph, v):
    return [pair for pair in itertools.combinations(graph[v], 2) if not graph.has_edge(*pair)]


SCORES = {
    "min-fill": lambda graph, sizes, v: len(unlinked(graph, v)),
    "weighted-min-fill": lambda graph, sizes, v: sum(sizes[a] * sizes[b] for a, b in unlinked(graph, v)),
    "min-degree": lambda graph, sizes, v: graph.degree[v],
}


@pytest.mark.parametrize("heuristic", SCORES)
def test_each_choice_is_a_best_one_and_the_buckets_are_the_cliques(heuristic):
    for seed in range(25):
        graph, sizes, network = random_graph_model(seed)
        plan = bs.plan(network, order=heuristic, restarts=seed % 3, seed=seed)
        for bucket in plan.buckets.itertuples():
            v = int(bucket.variable)
            assert SCORES[heuristic](graph, sizes, v) == min(
                SCORES[heuristic](graph, sizes, u) for u in graph
            )
            assert set(map(int, bucket.scope)) == {v, *graph[v]}
            assert bucket.cells == math.prod(sizes[[v, *graph[v]]])
            assert bucket.parent == min(bucket.scope[1:], key=plan.order.index, default=None)
            graph.add_edges_from(unlinked(graph, v))
            graph.remove_node(v)
        assert not graph
        assert plan.width == max(map(len, plan.scopes)) - 1


def test_restarts_help_and_follow_the_seed():
    network = bs.load("munin1")
    first, again, other = (bs.plan(network, restarts=30, seed=seed) for seed in (1, 1, 2))
    assert first.order == again.order != other.order
    assert sum(first.cells) < sum(bs.plan(network, restarts=0).cells)


def test_an_order_from_a_list_or_a_file(tmp_path):
    network = random_graph_model(0)[2]
    order = network.variables[::-1]
    path = tmp_path / "model.ord.elim"
    path.write_text("#\n16\n" + "\n".join(order))
    assert bs.plan(network, order=order).order == order
    assert bs.plan(network, order=path).order == bs.plan(network, order=str(path)).order == order


def test_the_four_share_one_order_and_each_works_through_no_more_than_the_last():
    for seed in range(200):
        case = random_case(seed)
        if enumerated(*case)[1] is None:
            continue
        runs = [bs.infer(*case, algorithm=algorithm) for algorithm in EXACT[1:]]
        for before, after in itertools.pairwise(runs):
            assert after.plan.order == [name for name in before.plan.order if name in after.plan.order]
            assert after.stored.sum() <= before.stored.sum()


def test_predicted_bytes_cover_the_peak_closely():
    for name, query in itertools.product(["insurance", "hailfinder", "water"], [None, []]):
        run = bs.infer(bs.load(name), query=query, algorithm="elim-bel")
        assert run.peak_bytes <= run.plan.bytes <= 1.5 * run.peak_bytes


def test_only_auto_drops_barren_variables_by_default():
    asia = bs.load("asia")
    assert sorted(bs.plan(asia, query="lung").order) == ["lung", "smoke"]
    assert len(bs.plan(asia, query="lung", algorithm="elim-pd").order) == 8


@pytest.mark.parametrize(
    ("constraints", "counts"), [([], [24, 14, 14, 14]), (["lung != bronc"], [28, 8, 8, 8])]
)
def test_hidden_observations_on_asia(constraints, counts):
    runs = [bs.infer(bs.load("asia"), {"either": "no"}, constraints, algorithm=a) for a in EXACT[1:]]
    assert [run.buckets.stored.sum() for run in runs] == counts


def test_an_order_can_fix_its_start_and_leave_the_rest():
    for seed in range(10):
        network = random_graph_model(seed)[2]
        first = np.random.default_rng(seed).permutation(network.variables)[:5].tolist()
        plan = bs.plan(network, order=[*first, ...], restarts=3)
        assert plan.order[:5] == first
        assert sorted(plan.order) == sorted(network.variables)
    assert bs.plan(network, order=[...]).order == bs.plan(network).order


def test_fill_edges_are_those_of_the_elimination_game():
    graph, _, network = random_graph_model(12)
    plan = bs.plan(network, order=network.variables)
    moral, fill = induced_graph(plan)

    def pairs(edges):
        return sorted(sorted(map(int, edge)) for edge in edges)

    assert pairs(moral) == pairs(graph.edges)
    for name, added in zip(plan.order, fill, strict=True):
        assert pairs(added) == pairs(unlinked(graph, int(name)))
        graph.add_edges_from(unlinked(graph, int(name)))
        graph.remove_node(int(name))
    assert any(fill)
