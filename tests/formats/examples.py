"""One small network in every format, and a way to compare networks."""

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

GARDEN_XMLBIF = """\
<?xml version="1.0"?>
<BIF VERSION="0.3"><NETWORK><NAME>garden</NAME>
<VARIABLE TYPE="nature"><NAME>Sky</NAME><OUTCOME>clear</OUTCOME><OUTCOME>cloudy</OUTCOME>
  <PROPERTY>position = (10, 20)</PROPERTY><PROPERTY>observed cloudy</PROPERTY></VARIABLE>
<VARIABLE><NAME>Hose</NAME><OUTCOME>off</OUTCOME><OUTCOME>low</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<VARIABLE><NAME>Lawn</NAME><OUTCOME>wet</OUTCOME><OUTCOME>dry</OUTCOME></VARIABLE>
<DEFINITION><FOR>Sky</FOR><TABLE>0.75 0.25</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>0.5 0.375 0.125</TABLE></DEFINITION>
<DEFINITION><FOR>Lawn</FOR><GIVEN>Sky</GIVEN><GIVEN>Hose</GIVEN>
  <TABLE>0 1 0.2 0.8 0.3 0.7
    0.4 0.6 0.5 0.5 0.9 0.1</TABLE></DEFINITION>
</NETWORK></BIF>
"""

GARDEN_XDSL = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="garden"><nodes>
<cpt id="Sky"><state id="clear"/><state id="cloudy"/><probabilities>0.75 0.25</probabilities></cpt>
<cpt id="Hose"><state id="off"/><state id="low"/><state id="high"/>
  <probabilities>0.5 0.375 0.125</probabilities></cpt>
<cpt id="Lawn"><state id="wet"/><state id="dry"/><parents>Sky Hose</parents>
  <probabilities>0 1 0.2 0.8 0.3 0.7
    0.4 0.6 0.5 0.5 0.9 0.1</probabilities></cpt>
</nodes>
<cases><case name="today"><evidence node="Sky" state="cloudy"/></case></cases>
<extensions><genie app="GeNIe"><submodel id="Above">
  <node id="Sky"><name>The sky</name><position>0 10 20 30</position></node>
</submodel></genie></extensions></smile>
"""

GARDEN_NET = """\
net { name = "garden"; }
node Sky { states = ("clear" "cloudy"); position = (10 -20); }
node Hose { label = "50% of it; }"; states = ("off" "low" "high"); }
node Lawn { states = ("wet" "dry"); }
potential (Sky) { data = (0.75 0.25); }
potential (Hose |) { data = (0.5 0.375 0.125); }
potential (Lawn | Sky Hose) {
  data = (((0 1) (0.2 0.8) (0.3 0.7))  % clear; "1"
    ((0.4 0.6) (0.5 0.5) (0.9 0.1)));
}
"""

GARDEN_DSC = """\
belief network "garden"
node Sky { type : discrete [ 2 ] = { "clear", "cloudy" }; position : (10, 20); }
node Hose { name : "The hose"; type : discrete[3] = { "off", "low", "high" }; }
node Lawn { type : discrete [ 2 ] = { "wet", "dry" }; }
probability ( Sky ) { 0.75, 0.25; }
probability ( Hose ) { 0.5, 0.375, 0.125; }
probability ( Lawn | Sky, Hose ) {
  (0, 0) : 0, 1; (0, 2) : 0.3, 0.7; (0, 1) : 0.2, 0.8;
  (1, 0) : 0.4, 0.6; (1, 1) : 0.5, 0.5; (1, 2) : 0.9, 0.1;
}
"""

GARDEN_DNE = """\
// ~->[DNET-1]->~
bnet garden {
node Sky { kind = NATURE; states = (clear, cloudy); parents = (); probs = (0.75, 0.25); evidence = cloudy;
  visual V1 { center = (10, 20); font = font {shape= "Arial";}; }; };
node Hose { states = (off, low, high); probs = (0.5, 0.375, 0.125); };
node Lawn { states = (wet, dry); parents = (Sky, Hose);
  probs =
    (((0, 1), (0.2, 0.8), (0.3, 0.7)),  // clear ;
     ((0.4, 0.6), (0.5, 0.5), (0.9, 0.1)));  // cloudy ;
  };
node Note { kind = CONSTANT; discrete = FALSE; title = "See http://x.test; \\"a\\" \\
  and more"; };
};
"""

GARDEN_ERGO = """\
3
2 3 2
0
0
2 0 1
/* Probabilities */
2 0.75 0.25
3 0.5 0.375 0.125
12 0 1 0.2 0.8 0.3 0.7 0.4 0.6 0.5 0.5 0.9 0.1
/* Names */
Sky Hose Lawn
/* Labels */
clear cloudy off low high wet dry
"""

GARDENS = {
    ".bif": GARDEN_BIF,
    ".uai": GARDEN_UAI,
    ".xmlbif": GARDEN_XMLBIF,
    ".xdsl": GARDEN_XDSL,
    ".net": GARDEN_NET,
    ".dsc": GARDEN_DSC,
    ".dne": GARDEN_DNE,
    ".erg": GARDEN_ERGO,
}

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
