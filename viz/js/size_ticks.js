// The body of a Bokeh tick formatter. The size axis runs in log10; its labels are the sizes themselves.
return tick < 15 ? 10 ** (tick % 3) + ["", "k", "M", "G", "T"][Math.floor(tick / 3)] : `1e${tick}`
