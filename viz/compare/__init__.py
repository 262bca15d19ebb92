"""Comparisons, the cost model and sweeps, as figures and the JSON that fills them."""
