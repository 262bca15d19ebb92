"""XML to elements. No entity is resolved and nothing is fetched, because the parser never sees a DTD."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import cast

from lxml import etree

from bucketscope.engine.arrays import Floats
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.family import Family
from bucketscope.engine.formats.numbers import table_numbers
from bucketscope.engine.formats.source import Source

Element = etree._Element

# All that stands before the root. JavaBayes' `<?XML` would be an error, and the text is decoded already.
_PROLOG = re.compile(
    r"""(?:\s++ | <\?[^>]*+> | <!--.*?--> | <!-(?!-)[^>]*+>
    | <!DOCTYPE (?:[^\["'>]++ | "[^"]*+" | '[^']*+')*+
      (?:\[ (?:<!--(?:.*?-->|.*) | [^\]"'<]++ | "[^"]*+" | '[^']*+' | <)*+ \]\s*+)? >)*+""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
# aGrUM writes `<!- comments ->`, and several writers leave < and & in names unescaped.
_SLIP = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!-(?!-)[^>]*+>?|<(?![^\W\d]|[/!?])|&(?!#?\w++;)", re.DOTALL)
_ESCAPED = {"<": "&lt;", "&": "&amp;"}
_TOO_DEEP = etree.XPath("/".join("*" * limits.MAX_NESTING))


class MarkupSource(Source):
    """lxml knows lines but not offsets, so here every `at` is a line."""

    def line(self, at: int) -> int:
        return at


def parse_markup(source: Source) -> tuple[MarkupSource, Element]:
    lined, text = MarkupSource(source.name, source.text), source.text
    prolog = _PROLOG.match(text)
    start = prolog.end() if prolog else 0
    if not re.match(r"<[^\W\d]", text[start : start + 2]):
        raise source.error("expected the first XML element here.", start)
    if len(text) > limits.MAX_TAGS and text.count("<") > limits.MAX_TAGS:
        raise source.error(f"the file is over the limit of {limits.MAX_TAGS:,} XML tags.")
    text = "\n" * text.count("\n", 0, start) + text[start:]
    try:
        try:
            root = _parsed(text)
        except etree.XMLSyntaxError:
            root = _parsed(_SLIP.sub(_mended, text))
    except etree.XMLSyntaxError as fault:
        cause = re.sub(r",? line \d+, column \d+$", "", fault.msg).strip()
        cause = limits.TOO_DEEP if "Excessive depth" in cause else f"the XML is faulty ({cause})."
        raise lined.error(cause, fault.lineno) from None
    if too_deep := cast(list[Element], _TOO_DEEP(root)):
        raise lined.error(limits.TOO_DEEP, line(too_deep[0]))
    return lined, root


def tag(element: Element) -> str:
    """In lower case, and without its namespace."""
    return _plain(element.tag)


def children(element: Element) -> defaultdict[str, list[Element]]:
    found = defaultdict(list)
    for child in element:
        found[_plain(child.tag)].append(child)
    return found


def attribute(element: Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.lower() == name), "")


def content(element: Element) -> str:
    return (element.text or "").strip()


def line(element: Element) -> int:
    return element.sourceline or 0  # type: ignore[return-value]


def only(source: Source, found: dict[str, list[Element]], name: str, owner: Element) -> Element:
    if len(found[name]) != 1:
        raise source.error(f"<{tag(owner)}> needs one <{name}>, but has {len(found[name])}.", line(owner))
    return found[name][0]


def numbers_in(source: Source, family: Family, element: Element) -> tuple[Floats, Callable[[int], int]]:
    text = element.text or ""
    return table_numbers(source, family, text, lambda at: line(element) + text.count("\n", 0, at))


@lru_cache
def _plain(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _parsed(text: str) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # or no table could be over 10 MB
    )
    return etree.fromstring(text.encode(), parser)


def _mended(slip: re.Match[str]) -> str:
    return "\n" * slip[0].count("\n") if slip[0].startswith("<!-") else _ESCAPED.get(slip[0], slip[0])
