// The body of a Bokeh tick formatter. The axis runs in log10; its labels are the numbers themselves.
if (tick < 0) return tick < -3 ? `1e${tick}` : (10 ** tick).toFixed(-tick)
return tick < 15 ? 10 ** (tick % 3) + ["", "k", "M", "G", "T"][Math.floor(tick / 3)] : `1e${tick}`
