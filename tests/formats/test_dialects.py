"""XMLBIF, XDSL, Hugin, DSC, Netica and Ergo: their dialects, and the faults that each must name."""

import itertools
import re

import numpy as np
import pytest

import bucketscope as bs
from tests.formats.examples import GARDEN_STATES, GARDEN_TABLES, GARDENS, edited, states, tables

ROWS = "0 1 0.2 0.8 0.3 0.7\n    0.4 0.6 0.5 0.5 0.9 0.1"
NET_ROWS = '(((0 1) (0.2 0.8) (0.3 0.7))  % clear; "1"\n    ((0.4 0.6) (0.5 0.5) (0.9 0.1)))'
DNE_ROWS = "(((0, 1), (0.2, 0.8), (0.3, 0.7)),  // clear ;\n     ((0.4, 0.6), (0.5, 0.5), (0.9, 0.1)))"
BY_FIRST_PARENT = "0 1 0.4 0.6 0.2 0.8 0.5 0.5 0.3 0.7 0.9 0.1"
ENTRIES = "<DEFAULT><TABLE>0 1</TABLE></DEFAULT>" + "".join(
    f"<ENTRY><VALUE>{sky}</VALUE><VALUE>{hose}</VALUE><TABLE>{wet} {1 - wet:.1f}</TABLE></ENTRY>"
    for sky, hose, wet in [
        ("cloudy", "off", 0.4),
        ("clear", "low", 0.2),
        ("cloudy", "low", 0.5),
        ("clear", "high", 0.3),
        ("cloudy", "high", 0.9),
    ]
)

DIALECTS = {
    "xmlbif namespace": (".xmlbif", "<BIF ", '<BIF xmlns="http://x.test/bif" '),
    "xmlbif DTD": (".xmlbif", "<BIF ", "<!DOCTYPE BIF [<!-- it's ] --><!ELEMENT BIF (NETWORK)*>]><BIF "),
    "xmlbif outside DTD": (".xmlbif", "<BIF ", '<!DOCTYPE BIF SYSTEM "absent.dtd"><BIF '),
    "xmlbif upper-case declaration": (".xmlbif", "<?xml version", "\n<?XML VERSION"),
    "xmlbif slips": (".xmlbif", "<NAME>Hose</NAME>", "<NAME>Hose</NAME><!- a-><PROPERTY>R&D <5</PROPERTY>"),
    "xmlbif lower case": (".xmlbif", "OUTCOME", "outcome", "TABLE", "Table"),
    "xmlbif comment in a table": (".xmlbif", "0.2 0.8", "0.2, <!-- 3 --> 0.8"),
    "xmlbif 0.2": (
        *(".xmlbif", "DEFINITION", "PROBABILITY", "OUTCOME", "VALUE"),
        *(ROWS, "0 0.2 0.3 0.4 0.5 0.9 1 0.8 0.7 0.6 0.5 0.1"),
    ),
    "xmlbif entries": (".xmlbif", f"<TABLE>{ROWS}</TABLE>", ENTRIES),
    "xdsl by aGrUM": (".xdsl", "GeNIe", "aGrUM 3.3.1", ROWS, BY_FIRST_PARENT),
    "hugin bare states": (".net", '"clear" "cloudy"', "clear cloudy "),
    "hugin weights": (".net", "0.75 0.25", "30 10"),
    "hugin experience": (".net", "0.25);", '0.25); experience = (9); model_data = (if (a == 1, "x", 2));'),
    "hugin class": (".net", 'net { name = "garden"; }', "class garden { inputs = ();", ")));\n}", ")));}}"),
    "hugin letter case": (".net", "node Sky", "Discrete NODE Sky", "data", "DATA", "potential", "Potential"),
    "hugin by old aGrUM": (
        *(".net", "net {", 'net { software = "aGrUM 0.17.2";', NET_ROWS),
        f"({BY_FIRST_PARENT} % Sky=clear Hose=off\n % Sky=cloudy Hose=off\n)",
    ),
    "hugin by new aGrUM": (
        *(".net", "net {", 'net { software = "aGrUM 3";', NET_ROWS),
        f"({ROWS} % Hose=off Sky=clear\n % Hose=low Sky=clear\n)",
    ),
    "hugin by aGrUM, saved again by Hugin": (
        *(".net", "net {", 'net { software = "aGrUM 0.17.2";', NET_ROWS),
        f"({ROWS} %  Sky=clear  Hose=off\n %  Sky=clear  Hose=low\n)",
    ),
    "dsc default": (".dsc", "(1, 1) :", "default :"),
    "dsc settings": (".dsc", '"garden"', '"garden" // a\nproperties { type a = "b"; }'),
    "netica flat": (".dne", DNE_ROWS, f"({', '.join(ROWS.split())})"),
    "netica short rows": (
        ".dne",
        "0.75, 0.25",
        "0.75",
        DNE_ROWS,
        "(((0), (0.2), (0.3)), ((0.4), (0.5), (0.9)))",
    ),
    "netica titles": (
        ".dne",
        "states = (off, low, high)",
        'numstates = 3; statetitles = ("off", "low", "high")',
    ),
    "netica continuous": (
        ".dne",
        "states = (off,",
        "discrete = FALSE; levels = (0, 0, 5, 9); states = (off,",
    ),
    "netica inheritance": (
        *(".dne", "node Lawn { states = (wet, dry);"),
        "define node Soil { states = (wet, dry); }; node Lawn (Soil) {",
    ),
    "ergo centres": (".erg", "/* Names */", "/* Centers */ 1 2 3 4 5 6 /* Names */"),
}


@pytest.fixture
def load(write):
    def load(extension, *edits):
        text = GARDENS[extension]
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            text = edited(text, old, new)
        return bs.load(write(text, f"garden{extension}"))

    return load


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.filterwarnings("ignore::bucketscope.InputWarning")
def test_every_dialect_gives_the_same_network(load, dialect):
    network = load(*DIALECTS[dialect])
    assert (network.name, network.kind, states(network)) == ("garden", "bayesian", GARDEN_STATES)
    assert tables(network) == [(scope, pytest.approx(values)) for scope, values in GARDEN_TABLES]


@pytest.mark.parametrize("extension", [".xmlbif", ".xdsl", ".net", ".dsc", ".dne"])
def test_positions_and_findings_are_offered(load, extension):
    network = load(extension)
    assert network.positions == {"Sky": (10, 20)}
    assert network.stored_evidence == ({} if extension in (".net", ".dsc") else {"Sky": "cloudy"})


def with_node(kind, body):
    return "</nodes>", f'<{kind} id="X"><state id="a"/><state id="b"/><state id="c"/>{body}</{kind}></nodes>'


def with_function(body):
    return "node Note", f"node X {{ chance = DETERMIN; parents = (Hose); {body} }}; node Note"


@pytest.mark.parametrize(
    "edits",
    [
        (
            ".xdsl",
            *with_node("deterministic", "<parents>Hose</parents><resultingstates>c a b</resultingstates>"),
        ),
        (".dne", *with_function("states = (a, b, c); functable = (c, #0, b);")),
        (".dne", *with_function("levels = (5, 0, 1); functable = (1, 5, 0);")),
        (".dne", *with_function("discrete = FALSE; levels = (-INFINITY, 0, 5, 9); functable = (9, -3, 0);")),
    ],
)
def test_deterministic_nodes(load, edits):
    assert load(*edits).table("X").to_numpy().tolist() == [[0, 0, 1], [1, 0, 0], [0, 1, 0]]


def test_noisy_max_is_the_strongest_of_independent_effects(load):
    effects = np.random.default_rng(0).dirichlet(np.ones(3), 6)
    body = "<parents>Sky Hose</parents><strengths>1 0 1 2 0</strengths>"
    body += f"<parameters>{' '.join(map(str, effects.ravel()))}</parameters>"
    sky, hose, expected = (
        {1: effects[0], 0: effects[1]},
        {1: effects[2], 2: effects[3], 0: effects[4]},
        np.zeros((2, 3, 3)),
    )
    for s, h, a, b, leak in itertools.product(range(2), *[range(3)] * 4):
        expected[s, h, min(a, b, leak)] += sky[s][a] * hose[h][b] * effects[5][leak]
    assert load(".xdsl", *with_node("noisymax", body)).factors[3].values == pytest.approx(expected.ravel())


@pytest.mark.parametrize(
    "edits",
    [
        (".net", '"off" "low" "high");', '"" "" ""); subtype = interval; state_values = (0 0 5 9);'),
        (".dne", "states = (off, low, high)", "discrete = FALSE; levels = (0, 0, 5, 9)"),
        (".xdsl", '<state id="off"/><state id="low"/><state id="high"/>', "<intervals>0 0 5 9</intervals>"),
    ],
)
def test_states_without_names_go_by_their_intervals(load, edits):
    assert load(*edits).states("Hose") == ["0", "0 to 5", "5 to 9"]


@pytest.mark.parametrize(
    "edits", [(".dne", "(0, 1)", "(@imposs, @imposs)"), (".erg", "12 0 1", "12 0 0")], ids=["netica", "ergo"]
)
def test_an_impossible_row_stays_zero(load, edits):
    assert load(*edits).factors[2].values[:4].tolist() == [0, 0, 0.2, 0.8]


def test_agrums_bare_intervals(load):
    assert load(".net", '"clear" "cloudy"', "[0;1[ [1;2]").states("Sky") == ["[0;1[", "[1;2]"]


def test_an_entity_is_never_resolved(load, write):
    secret = write("hidden words", "secret.txt")
    for definition in (f'SYSTEM "{secret.as_uri()}"', '"hidden words"'):
        for old, new in (("<NAME>garden", "<NAME>&a;"), ('TYPE="nature"', 'TYPE="&a;"')):
            with pytest.raises(bs.InputError, match="Entity 'a' not defined"):
                load(".xmlbif", "<BIF ", f"<!DOCTYPE BIF [<!ENTITY a {definition}>]><BIF ", old, new)


@pytest.mark.parametrize(
    ("extension", "old", "new", "line", "cause"),
    [
        (".xmlbif", "0.4 0.6", "0.4 0.5", 11, "the row of Lawn for Sky = cloudy, Hose = off sums to 0.9"),
        (".xmlbif", "0.4 0.6", "0.4 x", 11, "'x' is not a number"),
        (".xmlbif", "0.4 0.6", "", 10, "Lawn needs 12 numbers here, but has 10"),
        (".xmlbif", '"nature"', '"decision"', 3, "decision node Sky"),
        (".xmlbif", "<GIVEN>Hose", "<GIVEN>Hoes", 9, "no variable 'Hoes'"),
        (".xmlbif", "<FOR>Sky</FOR>", "", 7, "needs one <for>"),
        (".xmlbif", "<FOR>Sky</FOR>", "<FOR>Sky", 7, "the XML is faulty"),
        (".xmlbif", "BIF", "ProbModelXML", 2, "its root is <probmodelxml>"),
        (".xdsl", "0.4 0.6", "0.4 0.5", 8, "sums to 0.9"),
        (".xdsl", '"Sky"><state', '"Sky" dynamic="plate"><state', 3, "dynamic node Sky"),
        (
            ".xdsl",
            "</nodes>",
            '<equation id="E"/><utility id="U"/></nodes>',
            9,
            "equation node E; utility node U",
        ),
        (".xdsl", *with_node("deterministic", "<resultingstates>d</resultingstates>"), 9, "'d', which is no"),
        (
            ".xdsl",
            *with_node("noisymax", "<parents>Sky</parents><strengths>0 0</strengths>"),
            9,
            "each state",
        ),
        (".xdsl", *with_node("noisymax", "<parameters>1 1 0</parameters>"), 9, "leak sums to 2"),
        (".net", "0.4 0.6", "0 0", 9, "Hose = off sums to 0"),
        (".net", "0.4 0.6", "-4 6", 9, "not a probability"),
        (".net", "(0.4 0.6)", "(0.4 0.6", 8, "brackets"),
        (".net", "node Lawn", "continuous node Lawn", 4, "continuous node Lawn"),
        (".net", "node Lawn", "decision Lawn", 4, "decision node Lawn"),
        (".net", "node Lawn", "instance Lawn : Plot (a = b; c = d)", 4, "class instance node Lawn"),
        (".net", "node Lawn", "nod Lawn", 4, "found 'nod Lawn'"),
        (".net", '"cloudy");', '"cloudy")', 2, "expected 'name = value;'"),
        (".net", "data = (0.75 0.25)", "model_data = (Binomial (1, 0.5))", 5, "an equation but no table"),
        (".net", "data = (0.75 0.25);", "", 5, "has no data"),
        (".net", "0.25);", "0.25); data = (1 0);", 5, "'data' is given twice"),
        (".net", "(Sky) { data = (0.75 0.25)", "(Sky | Lawn) { data = (1 0 0 1)", 7, "cycle"),
        (".dsc", "(1, 1) : 0.5, 0.5;", "", 7, "Sky = cloudy, Hose = low is missing"),
        (".dsc", "(1, 1)", "(1, 3)", 9, "Hose has no state '3'"),
        (".dsc", "(1, 1)", "(1, 0)", 9, "given twice"),
        (".dsc", "Sky, Hose ) {", "Sky, Hose ) { function : max;", 7, "'function max'"),
        (".dne", "0.4, 0.6", "0.4, 0.5", 9, "sums to 0.9"),
        (".dne", "0.4, 0.6", "@undef, @undef", 9, "'@undef' is not a number"),
        (".dne", "NATURE", "DECISION", 3, "decision node Sky"),
        (".dne", "node Sky { kind = NATURE", "param Sky { kind = DISCONNECTED", 3, "disconnected node Sky"),
        (".dne", "kind = CONSTANT;", "", 11, "continuous node Note"),
        (".dne", "probs = (0.75, 0.25)", 'equation = "p (Sky | ) = 0.5"', 3, "equation node Sky"),
        (".dne", "probs = (0.75, 0.25);", "", 3, "Sky has no probability table"),
        (".dne", "(Sky, Hose);", "(Sky, Hose); delays = (0, 1);", 6, "dynamic node Lawn"),
        (".dne", "(Sky, Hose)", "(Sky, Note)", 6, "the constant Note"),
        (".erg", "2 0 1", "2 0 2", 5, "names a variable twice"),
        (".erg", "0.9 0.1", "0.9", 10, "ends early"),
        (".erg", "Sky Hose Lawn", "Sky Hose", 10, "needs 3 names"),
    ],
)
def test_a_fault_is_named_with_its_line(load, extension, old, new, line, cause):
    with pytest.raises(bs.InputError, match=rf"garden\{extension}, line {line}: .*{re.escape(cause)}"):
        load(extension, old, new)
