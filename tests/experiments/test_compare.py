import itertools
import math
import threading
import time
import tracemalloc

import numpy as np
import pytest

import bucketscope as bs
from bucketscope.engine.experiments import clock
from bucketscope.engine.experiments.variants import FOUR
from tests.engine.oracle import all_tables, enumerated, plain_gac, random_case

ONCE = {"time_limit": 1e-9}
MILLION = {"ThisCarCost": "Million"}


@pytest.fixture(scope="module")
def insurance():
    return bs.load("insurance")


def test_on_insurance_each_algorithm_stores_less_and_all_agree(insurance):
    table = bs.compare(insurance, evidence=MILLION)
    assert table.algorithm.tolist() == list(FOUR)
    assert (np.diff(table.stored) < 0).all()
    assert table.agrees.all()
    prior = bs.infer(insurance).marginals["ThisCarCost"]["Million"]
    assert table.log10_z.to_numpy() == pytest.approx(math.log10(prior))
    stages = table[[f"{stage}_seconds" for stage in clock.STAGES]]
    assert (stages > 0).all(axis=None)
    assert stages.sum(axis=1).to_numpy() == pytest.approx(table.seconds.to_numpy())
    assert (table.seconds_low <= table.seconds_high).all()
    assert table.bytes[0] > table.bytes[1] > table.bytes[2] < table.bytes[3]


@pytest.mark.parametrize("algorithm", FOUR)
def test_bytes_are_close_to_what_is_allocated(algorithm):
    mildew = bs.load("mildew")
    reported = bs.compare(mildew, algorithms=algorithm, **ONCE).bytes[0]
    tracemalloc.start()
    bs.infer(mildew, algorithm=algorithm)
    _, allocated = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.8 < reported / allocated < (2 if algorithm == "elim-sparse" else 1)


def counted_by_enumeration(case, order):
    """Each algorithm's size per bucket, by elimination on sets of assignments."""
    network, tables = case.network, all_tables(*case)
    full = [set(range(size)) for size in network.cardinalities]
    observed = [set(states) for states in full]
    for (variable,), weights in tables[len(tables) - len(case.evidence) :]:
        observed[variable] = set(np.flatnonzero(weights))
    left = [set(states) for states in observed]
    for variable, state in plain_gac(*case):
        left[int(variable[1:])].discard(int(state[1:]))

    def instantiated(domains):
        return [own if len(own) == 1 else every for own, every in zip(domains, full, strict=True)]

    def sizes(domains, tuples):
        def relation(scope, holds):
            rows = itertools.product(*[domains[v] for v in scope])
            return [own for row in rows if holds(own := dict(zip(scope, row, strict=True)))]

        def projected(rows, scope):
            free = sorted(v for v in scope if len(domains[v]) > 1)
            return free, {tuple(row[v] for v in free) for row in rows}

        held = [
            projected(relation(scope, lambda row, t=table: not tuples or t[tuple(row.values())]), scope)
            for scope, table in tables
        ]
        found = {}
        for variable in [v for v in map(network.index, order) if len(domains[v]) > 1]:
            own, held = [t for t in held if variable in t[0]], [t for t in held if variable not in t[0]]
            scope = {variable}.union(*[t[0] for t in own])
            rows = relation(scope, lambda row, own=own: all(tuple(map(row.get, s)) in t for s, t in own))
            found[network.names[variable]] = len(rows)
            held.append(projected(rows, scope - {variable}))
        return found

    return [
        sizes(instantiated(observed), False),
        sizes(instantiated(left), False),
        sizes(left, False),
        sizes(left, True),
    ]


def test_the_waterfall_adds_up_and_matches_a_count_by_enumeration():
    nonzero = np.zeros(3, int)
    for seed in range(250):
        case = random_case(seed, most_variables=6)
        log10_z, _ = enumerated(*case)
        if log10_z == -math.inf:
            with pytest.raises(bs.ImpossibleEvidence):
                bs.comparison(*case, **ONCE)
            continue
        found = bs.comparison(*case, **ONCE)
        counted = counted_by_enumeration(case, found.buckets.variables)
        for name, sizes in zip(FOUR, counted, strict=True):
            assert found.buckets.sizes[name] == [sizes.get(v, 0) for v in found.buckets.variables], seed
        totals = [sum(sizes.values()) for sizes in counted]
        parts = list(found.waterfall.parts.values())
        assert parts == (-np.diff(totals)).tolist()
        assert min(parts) >= 0
        assert sum(parts) == found.waterfall.saving == totals[0] - totals[3]
        assert found.agree and found.exact_log10_z == pytest.approx(log10_z, abs=1e-9)
        nonzero += np.array(parts) > 0
    assert nonzero.min() > 10


def test_a_new_order_is_a_part_of_its_own(insurance):
    shared = bs.comparison(insurance, MILLION, **ONCE).waterfall
    found = bs.comparison(insurance, MILLION, reorder=True, **ONCE)
    assert found.waterfall[:3] == shared[:3]
    assert found.waterfall.reordering != 0
    assert sum(found.waterfall.parts.values()) == found.table.stored[0] - found.table.stored[3]


def test_an_algorithm_that_does_not_fit_gets_a_row_while_the_others_run():
    found = bs.comparison(bs.load("all-equal"), memory=20_000, **ONCE)
    table = found.table
    assert table.status.tolist() == ["too large"] * 3 + ["ok"]
    assert table.bytes[0] == bs.plan(bs.load("all-equal"), algorithm="elim-bel").bytes
    assert table.cells[0] == 87_380 and table.stored[3] == 32 and table.stored[:3].isna().all()
    assert found.agree is None
    assert found.buckets.predicted == list(FOUR[:3])
    assert found.waterfall.parts["zero tuples"] == 87_380 - 32


def test_sizes_beyond_64_bits_stay_exact():
    found = bs.comparison(bs.rbm(70), restarts=0)
    assert (found.table.status == "too large").all()
    assert found.table.cells[0] == sum(found.buckets.sizes["elim-bel"]) > 2**70
    assert found.waterfall.zero_tuples is None


def test_an_approximate_algorithm_joins_with_its_error():
    grid = bs.grid(5)
    table = bs.compare(grid, algorithms=["wmb", "elim-pd"], i_bound=2, **ONCE)
    assert table.kind.tolist() == ["upper bound", "exact"]
    assert table.error[0] == pytest.approx(table.log10_z[0] - table.log10_z[1]) and table.error[0] > 0
    assert bs.compare(grid, algorithms="wmb", i_bound=2, **ONCE).error[0] == pytest.approx(table.error[0])


def test_a_wrong_marginal_is_a_disagreement(insurance):
    found = bs.comparison(insurance, MILLION, **ONCE)
    found.measurements["elim-pd"].run.probabilities[0] += 1e-6
    assert found.agree is False
    assert found.table.agrees.tolist() == [True, True, False, True]


def test_without_gac_more_is_stored_and_generators_serve_every_run(insurance):
    rules = (rule for rule in ["ThisCarCost = Million"])
    table = bs.compare(insurance, constraints=rules, algorithms=["elim-pd", "elim-pd-no-gac"])
    assert table.stored[0] < table.stored[1] and table.agrees.all() and table.log10_z[1] < -3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"i_bound": 3}, "belongs to wmb"),
        ({"reordr": True}, "Did you mean 'reorder'"),
        ({"algorithms": []}, "at least one"),
        ({"algorithms": "elim-sprase"}, "Did you mean 'elim-sparse'"),
        ({"time_limit": 0}, "time_limit"),
    ],
)
def test_bad_options_are_named(insurance, options, message):
    with pytest.raises(bs.InputError, match=message):
        bs.compare(insurance, **options)


def test_progress_moves_within_a_run_and_cancels_it():
    progress, seen, grid = bs.Progress(), [], bs.grid(100, 21)

    def cancel_once_begun():
        deadline = time.monotonic() + 60
        while not progress.fraction and time.monotonic() < deadline:
            time.sleep(0.01)
        seen.append(progress.fraction)
        progress.cancel()

    threading.Thread(target=cancel_once_begun).start()
    with pytest.raises(bs.Cancelled):
        bs.compare(grid, query=[], order=grid.variables, progress=progress)
    assert 0 < seen[0] < 0.25


def scripted(seconds):
    run = bs.infer(bs.load("asia"))

    def solve():
        run.timings.update(dict.fromkeys(run.timings, 0.0), elimination=next(seconds))
        return run

    return solve


def test_the_first_run_is_dropped_and_noise_is_repeated_for_longer():
    _, steady = clock.timed(scripted(itertools.chain([100.0], itertools.repeat(1.0))), "auto", 60)
    assert steady.stable and steady.seconds == 1 and steady.samples.max() == 1
    _, noisy = clock.timed(scripted(itertools.cycle([0.9, 1.0, 1.1])), "auto", 60)
    assert noisy.stable and noisy.repeats > 5 * steady.repeats and noisy.quartiles() == (0.9, 1.1)
    _, single = clock.timed(scripted(iter([3.0])), "auto", 1e-9)
    assert not single.stable and single.seconds == 3


@pytest.mark.parametrize(("seconds", "repeats"), [([4.0, 2.0, 3.0, 4.0], 3), ([60.0], 1)])
def test_by_default_a_run_of_a_few_seconds_has_a_spread(monkeypatch, seconds, repeats):
    monkeypatch.setattr(clock, "perf_counter", itertools.count().__next__)
    _, timing = clock.timed(scripted(iter(seconds)), "auto", None)
    low, high = timing.quartiles()
    assert timing.repeats == repeats and (low < high) == (repeats > 1)


def test_the_time_that_jax_spends_compiling_is_left_out():
    import jax

    jax.clear_caches()
    found = bs.comparison(bs.grid(4), algorithms="neurobe", i_bound=4, preset="quick", epochs=1, **ONCE)
    measured = found.measurements["neurobe"]
    assert measured.run.kind == "estimate"
    assert 0 < measured.timing.seconds < measured.run.seconds - 1e-3
