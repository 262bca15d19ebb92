"""A lesson from its TOML file. Nothing in one is ever taken as a path, a budget or code."""

import hashlib
import tomllib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from bucketscope.apps.learn.lesson import APPROXIMATE, EXACT, Lesson, Mistake, Page, Scene
from bucketscope.apps.learn.pages import QUESTIONS, placing
from bucketscope.apps.learn.question import Keys, blaming
from bucketscope.apps.learn.work import LANDMARKS
from bucketscope.apps.query import Query
from bucketscope.apps.samples import sample
from bucketscope.engine import checks
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats.building import build
from bucketscope.engine.formats.source import Source
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.order import HEURISTICS
from bucketscope.sample_networks import SAMPLES

FORMAT, VERSION = "bucketscope lesson", 1
MOST_BYTES = 500_000
MOST_PAGES = 100

_LESSON: Keys = {"format": str, "version": int, "title": str, "networks": dict, "page": list}
_NETWORK: Keys = {"states": dict, "parents": dict, "tables": dict, "factors": list}
_FACTOR: Keys = {"scope": list, "table": list}
_BASE: Keys = {"network": str, "evidence": dict, "constraints": list, "order": str | list}
_SCENE: Keys = _BASE | {"algorithm": str, "i_bound": int, "seed": int}
_WORDS: Keys = {"title": str, "text": str, "ask": str, "after": str, "step": str, "graph": bool}
_TYPE_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [ ]",
    dict: "a table in { }",
}


def parse_lesson(source: Source) -> Lesson:
    """`Tutor.check` finds the mistakes that are left."""
    if len(source.text) > MOST_BYTES:
        raise source.error(f"a lesson has at most {MOST_BYTES:,} characters.")
    try:
        file = tomllib.loads(source.text)
    except (ValueError, RecursionError) as fault:
        raise source.error(f"this is not valid TOML. {fault}.") from None
    if file.get("format") != FORMAT:
        raise source.error(f'this is not a lesson, which starts with format = "{FORMAT}".')
    with placing(source.name):
        if (version := file.get("version", VERSION)) != VERSION and type(version) is int:
            raise Mistake(
                "version",
                f"This bucketscope reads version {VERSION}, and the lesson is of version {version}.",
            )
        _check_keys(file, _LESSON, "version", "title", "page")
        if not 0 < len(file["page"]) <= MOST_PAGES:
            raise Mistake("page", f"A lesson has 1 to {MOST_PAGES} pages.")
    networks = {}
    for name, table in file.get("networks", {}).items():
        with placing(f"{source.name}, network {name!r}"):
            networks[name] = _network(name, _table("networks", table))
    pages: list[Page] = []
    bases: dict[tuple[object, ...], Query] = {}
    for number, table in enumerate(file["page"], 1):
        with placing(f"{source.name}, page {number}"):
            page = _page(_table("page", table), pages[-1].scene if pages else None, networks)
        base = page.scene.base  # a page that repeats another's keys is about the same scene
        base = bases.setdefault((base.network, repr(base.findings), base.order), base)
        pages.append(replace(page, scene=replace(page.scene, base=base)))
    key = hashlib.sha256(source.text.encode()).hexdigest()
    return Lesson(source.name, key, file["title"], tuple(pages), source.text)


def _table(key: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Mistake(key, f"Each entry is a table with keys of its own, not {value!r}.")
    return value


def _check_keys(table: Mapping[str, Any], keys: Keys, *required: str) -> None:
    for key, value in table.items():
        if key not in keys:
            raise Mistake(key, f"There is no such key here.{suggestion(key, list(keys))}")
        kinds = get_args(keys[key]) or (keys[key],)
        if type(value) not in kinds:
            raise Mistake(
                key, f"It takes {' or '.join(_TYPE_NAMES[kind] for kind in kinds)}, not {value!r:.60}."
            )
    for key in required:
        if key not in table:
            raise Mistake(key, "It is missing.")


def _network(name: str, table: dict[str, Any]) -> Network:
    is_markov = "factors" in table
    unused = ("parents", "tables") if is_markov else ()
    _check_keys(
        table, {k: v for k, v in _NETWORK.items() if k not in unused}, "states", *["tables"] * (not is_markov)
    )
    tables = table.get("tables", {})
    for factor in table.get("factors", []):
        _check_keys(_table("factors", factor), _FACTOR, *_FACTOR)
        scope = tuple(map(str, factor["scope"]))
        if scope in tables:
            raise Mistake("scope", f"Two factors are over {', '.join(scope)}.")
        tables[scope] = factor["table"]
    with blaming("factors" if is_markov else "tables"):
        return build(tables, parents=table.get("parents"), states=table["states"], name=name)


def _page(table: dict[str, Any], before: Scene | None, networks: dict[str, Network]) -> Page:
    kind = None
    if "ask" in table:
        with blaming("ask"):
            table["ask"] = checks.one_of("question", table["ask"], QUESTIONS)
        kind = QUESTIONS[table["ask"]]
    own, required = (kind.KEYS, kind.REQUIRED) if kind else ({}, ())
    _check_keys(table, _WORDS | _SCENE | own, *["network"] * (before is None), *required)
    scene = _scene(table, before, networks)
    if kind and scene.is_approximate != kind.IS_APPROXIMATE:
        fitting = ", ".join(APPROXIMATE if kind.IS_APPROXIMATE else EXACT)
        raise Mistake("ask", f"This question needs one of {fitting}, and the algorithm is {scene.algorithm}.")
    if "after" in table and not kind:
        raise Mistake("after", "It follows an answer, and this page has no 'ask'.")
    if not (step := table.get("step", "start")).startswith("bucket ") and step not in LANDMARKS:
        raise Mistake("step", f"There is no step {step!r}.{suggestion(step, [*LANDMARKS, 'bucket NAME'])}")
    words = {key: table[key] for key in _WORDS if key in table}
    return Page(scene, about={key: table[key] for key in own if key in table}, **words)


def _scene(table: dict[str, Any], before: Scene | None, networks: dict[str, Network]) -> Scene:
    """Each key holds until a later page changes it. Naming a network clears the findings and the order."""
    if "network" in table:
        name = table["network"]
        if name not in networks and name.lower() not in SAMPLES:  # `sample` would read it as a file's path
            unknown = f"There is no sample or [networks] entry {name!r}."
            raise Mistake("network", unknown + suggestion(name, [*networks, *SAMPLES]))
        base = Query(networks[name] if name in networks else sample(name.lower()))
        before = Scene(base) if before is None else replace(before, base=base)
    assert before is not None
    changes: dict[str, Any] = {"base": _base(table, before.base)}
    with blaming("algorithm"):
        changes["algorithm"] = checks.one_of(
            "algorithm", table.get("algorithm", before.algorithm), EXACT + APPROXIMATE
        )
    for key, least in (("i_bound", 1), ("seed", 0)):
        if key in table:
            with blaming(key):
                changes[key] = checks.whole(key, table[key], least)
    scene = replace(before, **changes)
    if scene.is_approximate and scene.i_bound is None:
        raise Mistake("i_bound", f"It is missing, and {scene.algorithm} needs one.")
    return scene


def _base(table: dict[str, Any], base: Query) -> Query:
    network = base.network
    observations = [finding for finding in base.findings if finding.is_observation]
    rules = [finding for finding in base.findings if not finding.is_observation]
    if "evidence" in table:
        with blaming("evidence"):
            observations = list(Query.checked(network, table["evidence"], None).findings)
    if "constraints" in table:
        with blaming("constraints"):
            if not all(isinstance(rule, str) for rule in table["constraints"]):
                raise InputError("Each is a rule in quotes.")
            rules = list(Query.checked(network, None, table["constraints"]).findings)
    if "evidence" in table or "constraints" in table:
        base = replace(base, findings=(*observations, *rules))
    with blaming("order"):
        if isinstance(order := table.get("order"), str):  # any other text would be read as a file's path
            return replace(base, order=checks.one_of("ordering heuristic", order, HEURISTICS))
        if order is not None:
            names = [network.names[network.index(name)] for name in order]
            for twice in (name for name, times in Counter(names).items() if times > 1):
                raise InputError(f"It lists {twice} twice.")
            return base.ordered(names)
    return base
