"""The elimination worked out in Markdown, with its formulas in LaTeX."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, starmap
from operator import itemgetter

import numpy as np

from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.errors import InputError, TooLarge
from bucketscope.engine.inspection.bucket import Product
from bucketscope.engine.inspection.listing import Listing, Row
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.progress import Progress
from bucketscope.engine.steps import ELIMINATE, PARTITION, PROPAGATE
from bucketscope.engine.wording import count, listing, power_of_ten
from bucketscope.viz.export.notation import Symbols, grid, text
from bucketscope.viz.export.subject import Subject

MOST_ITEMS = 100  # of removals, of buckets, and of variables with marginals
WHOLE_TABLE, HEAVIEST = 32, 6  # rows
MOST_COLUMNS = 16
MOST_CELLS = 2 * 10**8  # recomputed in all, since opening a bucket repeats those below it

_DIGITS = 4


def worked(subject: Subject, progress: Progress) -> str:
    caption, symbols = subject.caption, Symbols()
    steps = subject.result.steps
    findings = [f"$c_{{{at + 1}}}$: {text(one['text'])}" for at, one in enumerate(caption["findings"])]
    *removed, propagated = steps.numbers(PROPAGATE)
    removals = [text(steps[at].sentence) for at in removed[:MOST_ITEMS]]
    if len(removed) > MOST_ITEMS:
        removals.append(f"{len(removed) - MOST_ITEMS:,} more removals")
    elimination = [*_elimination(subject, symbols, progress)]
    blocks = [
        f"# {text(caption['title'])}: {text(caption['method'])}",
        *(f"**{text(note)}**" for note in caption["notes"]),
        "## Findings",
        _bullets(findings) or "None.",
        "## Propagation",
        _bullets(removals),
        text(steps[propagated].sentence),
    ]
    if elimination:
        ordered = steps[steps.numbers(PARTITION)[0]].sentence
        order = listing(subject.plan.order, MOST_ITEMS)
        fixed = listing(_fixed(subject.plan), MOST_ITEMS)
        blocks += [
            "## Elimination",
            f"{text(ordered)} Eliminated first to last: {text(order)}.",
            fixed and f"In every table: {text(fixed)}.",
            *_legend(subject.plan, symbols),
            *elimination,
        ]
    blocks += ["## Answer", text(subject.last_sentence), *_marginals(subject)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _fixed(plan: Plan) -> list[str]:
    return [f"{name} = {left[0]}" for name, left in plan.domains.items() if len(left) == 1]


def _legend(plan: Plan, symbols: Symbols) -> Iterator[str]:
    if any(name.isascii() and name.isdigit() for name in plan.order):
        yield "$V_{k}$ stands for the variable named k."
    yield _bullets([f"${symbol}$ stands for {text(name)}" for name, symbol in symbols.stand_ins.items()])


def _elimination(subject: Subject, symbols: Symbols, progress: Progress) -> Iterator[str]:
    plan, budget = subject.plan, MOST_CELLS
    eliminated = subject.result.steps.numbers(ELIMINATE)
    below: Counter[int] = Counter()  # the cells under each bucket
    for bucket, at in enumerate(eliminated[:MOST_ITEMS]):
        is_exact = not (isinstance(plan, ApproximatePlan) and plan.affected[bucket])
        yield f"### Bucket {text(plan.scopes[bucket][0])}"
        yield text(subject.result.steps[at].sentence)
        yield f"$$\n{_formula(plan, bucket, symbols, is_exact)}\n$$"
        cost = below[bucket] + plan.cells[bucket]
        below[int(plan.parents[bucket])] += cost
        if not is_exact:
            yield "This message is approximate, so it has no exact table."
        elif cost > budget or len(plan.scopes[bucket]) > MOST_COLUMNS:
            yield "Its tables are too large to work out here."
        else:
            budget -= cost
            yield from _tables(plan, bucket, progress)
    if len(eliminated) > MOST_ITEMS:
        yield f"### {count(len(eliminated) - MOST_ITEMS, 'more bucket')}"
        yield "The tables of buckets and of steps list them all."


def _formula(plan: Plan, bucket: int, symbols: Symbols, is_exact: bool) -> str:
    problem, network = plan.problem, plan.network

    def message(sender: int) -> str:
        own, *others = plan.scopes[sender]
        return rf"\lambda_{{{symbols(own)}}}" + (f"({symbols.joined(others)})" if others else "")

    def factor(table: int) -> str:
        if table >= plan.tree.first_message:
            return message(table - plan.tree.first_message)
        finding, is_own = problem.finding_of(table), table < len(network.factors)
        scope = network.factors[table].scope if is_own else problem.tables.scope(table)
        names = [problem.names[variable] for variable in scope]
        if not is_own or network.kind == "markov":
            return f"{'f' if finding is None else f'c_{{{finding + 1}}}'}({symbols.joined(names)})"
        given = rf" \mid {symbols.joined(names[:-1])}" if names[1:] else ""
        return f"P({symbols(names[-1])}{given})"

    product = r" \cdot ".join(map(factor, plan.tree.inputs_of(bucket))) or "1"
    sign = "=" if is_exact else r"\approx"
    return rf"{message(bucket)} {sign} \sum_{{{symbols(plan.scopes[bucket][0])}}} {product}"


def _tables(plan: Plan, bucket: int, progress: Progress) -> Iterator[str]:
    try:
        view = plan.inspect(bucket, progress)
    except (InputError, TooLarge) as refusal:
        yield text(str(refusal))
        return
    factors = view.inputs if 1 < len(view.inputs) <= MOST_COLUMNS else []
    for table, title in ((view.product, "product"), (view.message, "message")):
        rows, is_product = _rows(table), table is view.product
        if len(rows) < len(table):
            yield f"The {len(rows)} heaviest of the {title}'s {count(len(table), 'row')}:"
        header, columns = [*table.scope], []
        if is_product and factors:
            sources = view.product.sources(table.slots(np.array([row.number for row in rows], np.int64)))
            header += [one.label for one in factors]
            columns = [one.log10(own).tolist() for one, own in zip(factors, sources, strict=True)]
        lines = [
            [*map(text, row.states), *(power_of_ten(log10, _DIGITS) for log10 in (*terms, row.log10))]
            for row, *terms in zip(rows, *columns, strict=True)
        ]
        titles = [*map(text, header), title]
        yield grid(titles, lines, len(table.scope)) if rows else f"The {title} has no tuple."


def _rows(table: Listing) -> list[Row]:
    """A list of tuples is held in no order, so it is put in that of a full table."""
    if len(table) > WHOLE_TABLE:
        return table.heaviest(HEAVIEST)
    slots = table.slots(np.arange(len(table))).T.tolist()
    own = isinstance(table, Product)  # its first variable runs fastest, so that each sum's terms are together
    return table.rows(sorted(range(len(table)), key=lambda row: (slots[row][own:], slots[row])))


def _marginals(subject: Subject) -> Iterator[str]:
    posteriors = [(name, [*rows]) for name, rows in groupby(subject.marginals, itemgetter(0))]

    def entry(_name: str, state: str, probability: float, is_estimate: bool) -> str:
        return f"{text(state)}: " + (f"≈ {probability:.2f}" if is_estimate else f"{probability:.{_DIGITS}g}")

    if posteriors:
        rows = [[text(name), "; ".join(starmap(entry, own))] for name, own in posteriors[:MOST_ITEMS]]
        is_estimated = any(is_estimate for *_, is_estimate in subject.marginals)
        yield grid(["variable", "estimated marginal" if is_estimated else "marginal"], rows, 2)
    if len(posteriors) > MOST_ITEMS:
        yield f"The table of marginals also has the other {count(len(posteriors) - MOST_ITEMS, 'variable')}."
