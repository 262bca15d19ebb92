"""A network whose names look like markup, formulas and format strings."""

import bucketscope as bs

IMAGE = "<img src=x onerror=alert(1)>"
network = bs.Network(
    {"<b>x</b>": ['a"b', IMAGE], "$x_1$": ["=1+1", "{{y}}", "&amp;"]},
    [bs.Factor((0,), [1 - 1e-9, 1e-9]), bs.Factor((0, 1), [0.5, 0.5, 0, 0, 0, 1])],
    kind="bayesian",
    name="<i>odd</i>",
)
bs.explore(network).servable()
