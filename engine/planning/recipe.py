"""The table of algorithms: what tells one from another, before and during elimination."""

from typing import NamedTuple

DENSE, SPARSE, EITHER = range(3)
SPLIT, LEARN, GUIDE, SAMPLE = "split", "learn", "guide", "sample"
SWITCHES = ("propagate", "reorder", "drop_barren")


class Recipe(NamedTuple):
    name: str
    title: str
    propagate: bool = True  # run GAC
    shrink: bool = True  # delete pruned states from the tables
    form: int = DENSE
    reorder: bool = False  # order the graph that GAC leaves, not Elim-Bel's
    drop_barren: bool = False
    maximise: bool = False  # max for sum
    threaded: bool = True  # the paper's algorithms are not, so that their times can be compared
    wide_rule: str | None = None  # an exact algorithm has none


ALGORITHMS = {
    recipe.name: recipe
    for recipe in (
        Recipe("auto", "Auto", form=EITHER, reorder=True, drop_barren=True),
        Recipe("elim-bel", "Elim-Bel", propagate=False, shrink=False, threaded=False),
        Recipe("elim-cpe", "Elim-CPE", shrink=False, threaded=False),
        Recipe("elim-pd", "Elim-PD", threaded=False),
        Recipe("elim-sparse", "Elim-Sparse", form=SPARSE, threaded=False),
        Recipe("wmb", "WMB", reorder=True, drop_barren=True, wide_rule=SPLIT),
        Recipe("dbe", "DBE", reorder=True, drop_barren=True, wide_rule=LEARN),
        Recipe("neurobe", "NeuroBE", reorder=True, drop_barren=True, wide_rule=LEARN),
        Recipe("neurobe-guided", "Guided NeuroBE", reorder=True, drop_barren=True, wide_rule=GUIDE),
        Recipe("sampled", "Sampled", reorder=True, drop_barren=True, wide_rule=SAMPLE),
    )
}
