"""One small network in both formats, and a way to compare networks."""

GARDEN_BIF = """\
network garden {
}
variable Sky {
  type discrete [ 2 ] { clear, cloudy };
}
variable Hose {
  type discrete [ 3 ] { off, low, high };
}
variable Lawn {
  type discrete [ 2 ] { wet, dry };
}
probability ( Sky ) {
  table 0.75, 0.25;
}
probability ( Hose ) {
  table 0.5, 0.375, 0.125;
}
probability ( Lawn | Sky, Hose ) {
  (clear, off) 0.0, 1.0;
  (cloudy, off) 0.4, 0.6;
  (clear, low) 0.2, 0.8;
  (cloudy, low) 0.5, 0.5;
  (clear, high) 0.3, 0.7;
  (cloudy, high) 0.9, 0.1;
}
"""

GARDEN_UAI = """\
BAYES
3
2 3 2
3
1 0
1 1
3 0 1 2
2
0.75 0.25
3
0.5 0.375 0.125
12
0 1 0.2 0.8 0.3 0.7
0.4 0.6 0.5 0.5 0.9 0.1
"""

GARDEN_STATES = {"Sky": ["clear", "cloudy"], "Hose": ["off", "low", "high"], "Lawn": ["wet", "dry"]}
GARDEN_TABLES = [
    ((0,), [0.75, 0.25]),
    ((1,), [0.5, 0.375, 0.125]),
    ((0, 1, 2), [0, 1, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5, 0.5, 0.9, 0.1]),
]


def states(network):
    return {name: network.states(name) for name in network.variables}


def tables(network):
    return [(factor.scope, factor.values.tolist()) for factor in network.factors]


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)
