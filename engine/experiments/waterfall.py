"""Where the saving from Elim-Bel to Elim-Sparse comes from."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bucketscope.engine.experiments.measurement import Measurement
from bucketscope.engine.infer import plan


class Waterfall(NamedTuple):
    """Entries worked through: `start` is Elim-Bel's, and `end` is Elim-Sparse's. The rest are savings.

    The first two are counted on Elim-Bel's order. `reordering` is what an order of its own then saves
    Elim-PD: it is 0 unless `reorder=True`, and can be negative. If Elim-Sparse did not fit, `zero_tuples`
    is None and `end` is Elim-PD's size.
    """

    start: int
    forced_variables: int
    pruned_states: int
    reordering: int
    zero_tuples: int | None
    end: int

    @property
    def saving(self) -> int:
        return self.start - self.end

    @property
    def parts(self) -> dict[str, int]:
        """The savings that apply, by label, in the order that they are made. They add up to `saving`."""
        parts = {"forced variables": self.forced_variables, "pruned states": self.pruned_states}
        if self.reordering:
            parts["reordering"] = self.reordering
        if self.zero_tuples is not None:
            parts["zero tuples"] = self.zero_tuples
        return parts


def waterfall(four: Sequence[Measurement], arguments: Mapping[str, Any]) -> Waterfall:
    bel, cpe, pd, sparse = four

    def on_shared_order(measured: Measurement) -> int:
        if not measured.plan.recipe.reorder:
            return measured.cells
        settings: dict[str, Any] = measured.plan.settings | {"reorder": False}
        return sum(plan(**arguments, algorithm=measured.algorithm, **settings).cells)

    instantiated, pruned, tuples = on_shared_order(cpe), on_shared_order(pd), sparse.stored
    return Waterfall(
        start=bel.cells,
        forced_variables=bel.cells - instantiated,
        pruned_states=instantiated - pruned,
        reordering=pruned - pd.cells,
        zero_tuples=None if tuples is None else pd.cells - tuples,
        end=pd.cells if tuples is None else tuples,
    )
