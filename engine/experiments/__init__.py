"""Query generators, comparisons and the cost model."""
