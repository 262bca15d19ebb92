import random

import numpy as np
import pytest

import bucketscope as bs
from bucketscope.viz.layout.network import lay_out
from bucketscope.viz.layout.squares import place_squares
from bucketscope.viz.layout.tree import rows_and_lanes


def overlaps(centres, sizes):
    apart = np.abs(centres[:, None] - centres) >= (sizes[:, None] + sizes) / 2
    return (~apart.any(axis=2)).sum() - len(centres)


def without_positions(network):
    return bs.Network(
        dict(zip(network.names, network.state_names, strict=True)), network.factors, kind=network.kind
    )


@pytest.mark.parametrize("name", list(bs.samples()))
def test_no_cards_overlap_and_every_edge_joins_its_cards(name):
    layout = lay_out(bs.load(name))
    centres, sizes, routes = layout.drawing
    assert overlaps(centres, sizes) == 0
    for edge, route in zip(layout.edges, routes, strict=True):
        for card, end in zip(edge, route[[0, -1]], strict=True):
            assert (np.abs(end - centres[card]) <= sizes[card] / 2 + 3).all()


@pytest.mark.parametrize("kind", ["bayesian", "markov"])
@pytest.mark.parametrize("count", [1, 2, 200])
def test_unconnected_variables_are_placed(kind, count):
    states = {f"v{v}": ["a", "b"] for v in range(count)}
    network = bs.Network(states, [bs.Factor((v,), [0.5, 0.5]) for v in range(count)], kind=kind)
    centres, sizes, _ = lay_out(network).drawing
    assert np.isfinite(centres).all()
    assert overlaps(centres, sizes) == 0


@pytest.mark.parametrize(("rows", "columns"), [(6, 6), (3, 7), (8, 4)])
def test_a_grid_from_a_file_is_drawn_as_a_grid(rows, columns):
    centres = lay_out(without_positions(bs.grid(rows, columns))).drawing.centres
    assert [len(np.unique(axis)) for axis in centres.T] == [columns, rows]


def test_an_rbm_from_a_file_is_drawn_as_two_rows():
    layout = lay_out(without_positions(bs.load("rbm8x8")))
    heights = layout.drawing.centres[:, 1]
    assert len(np.unique(heights)) == 2
    assert all(heights[tail] != heights[head] for tail, head in layout.edges)


def test_placing_a_large_network_can_be_cancelled():
    progress = bs.Progress()
    progress.enter = lambda stage: progress.cancel()  # so the worker has started by the next check
    with pytest.raises(bs.Cancelled):
        lay_out(without_positions(bs.grid(2, 1800)), progress)  # too thin to count as a grid


def test_squares_touch_no_card_and_no_other_square():
    drawing = lay_out(bs.load("insurance")).drawing
    generator = random.Random(0)
    scopes = [generator.sample(range(27), generator.randint(0, 6)) for _ in range(30)]
    squares = np.array(place_squares(drawing, scopes))
    assert (
        overlaps(np.vstack([drawing.centres, squares]), np.vstack([drawing.sizes, np.full((30, 2), 14)])) == 0
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_branch_of_the_tree_passes_no_other_bucket(seed):
    generator, count = random.Random(seed), 60
    parents = [generator.choice([-1, *range(b + 1, min(b + 8, count))]) for b in range(count)]
    rows, lanes = rows_and_lanes(parents)
    assert sorted(rows) == list(range(count))
    assert max(lanes) <= np.log2(count)
    for child, parent in enumerate(parents):
        if parent >= 0:
            assert rows[child] < rows[parent]
            assert not any(
                rows[child] < rows[b] < rows[parent] and lanes[b] == lanes[parent] for b in range(count)
            )
