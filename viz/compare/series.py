"""Each algorithm's look. The first colours are Okabe and Ito's, and no two algorithms share a shape.

The colours are mid tones, which show in both themes.
"""

from bucketscope.engine.experiments.variants import title
from bucketscope.engine.wording import power_of_ten

_LOOKS = {
    "elim-bel": ("#a3a8b1", "circle"),
    "elim-cpe": ("#cc79a7", "square"),
    "elim-pd": ("#e69f00", "triangle"),
    "elim-sparse": ("#0072b2", "diamond"),
    "auto": ("#009e73", "star"),
    "elim-pd-no-gac": ("#d55e00", "inverted_triangle"),
    "elim-sparse-no-gac": ("#56b4e9", "hex"),
    "wmb": ("#8c6d46", "plus"),
    "dbe": ("#aa4499", "square_pin"),
    "neurobe": ("#999933", "triangle_pin"),
    "sampled": ("#e0506a", "x"),
    "neurobe-guided": ("#8a6fd6", "asterisk"),
}
NAMES = tuple(_LOOKS)


def look(algorithm: str) -> dict[str, str]:
    colour, shape = _LOOKS[algorithm]
    return {"name": algorithm, "title": title(algorithm), "colour": colour, "shape": shape}


def times(log10_ratio: float) -> str:
    return f"{10**log10_ratio:,.0f}×" if 2 <= log10_ratio < 6 else f"{power_of_ten(log10_ratio)}×"
