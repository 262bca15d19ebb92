"""Reads the Ergo format of the 2006 and 2008 UAI competitions. Tables are never normalised."""

import re

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.number_stream import NumberStream
from bucketscope.engine.formats.source import Source
from bucketscope.engine.formats.uai import domain_sizes, numerals, read_scope, read_tables
from bucketscope.engine.model.network import Network

_SECTION = re.compile(r"/\*\s*(names|labels|centers)\s*\*/([^/]*+(?:/(?!\*)[^/]*+)*+)", re.IGNORECASE)
_WORD = re.compile(r'"([^"]*)"|(\S+)')


def read_ergo(source: Source) -> Network:
    found = list(_SECTION.finditer(source.text))
    numbers = NumberStream(source, end=found[0].start() if found else None)
    sizes = domain_sizes(numbers)
    scopes = [read_scope(numbers, child, len(sizes), (child,)) for child in range(len(sizes))]
    factors = read_tables(numbers, scopes, sizes)
    states = numerals(sizes)
    sections = {section[1].lower(): section for section in found}
    if "labels" in sections:
        labels = iter(_words(source, sections["labels"], sum(sizes)))
        states = {name: tuple(next(labels) for _ in own) for name, own in states.items()}
    if "names" in sections:
        states = dict(zip(_words(source, sections["names"], len(sizes)), states.values(), strict=True))
        if len(states) < len(sizes):
            raise source.error("two variables have the same name.", sections["names"].start())
    try:
        return Network(states, factors, kind="bayesian", name=source.stem)
    except InputError as fault:
        raise source.error(str(fault)) from None


def _words(source: Source, section: re.Match[str], count: int) -> list[str]:
    words = [quoted or bare for quoted, bare in _WORD.findall(section[2])]
    if len(words) != count:
        raise source.error(
            f"the file needs {count} {section[1].lower()}, but has {len(words)}.", section.start()
        )
    return words
