"""The blocks and fields of Hugin and Netica files."""

from __future__ import annotations

import re
from typing import NamedTuple

from bucketscope.engine.formats.source import Source
from bucketscope.engine.formats.syntax import Block, offset, parse, subtrees, tokens

STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'

_ITEM = re.compile(rf'{STRING}|[^\s,()"]+')
_ESCAPE = re.compile(r"\\(\n[ \t]*|.)")


class Field(NamedTuple):
    """The text of a value, and where it starts."""

    text: str
    at: int

    def items(self) -> list[str]:
        """The words and strings of a list, whatever its brackets."""
        return list(map(unquoted, _ITEM.findall(self.text)))

    def word(self) -> str:
        return unquoted(self.text.strip())


ABSENT = Field("", 0)


class Section(NamedTuple):
    """`heading { name = value; ... }`. The names of `fields` are in lower case."""

    heading: str
    at: int
    fields: dict[str, Field]
    inner: list[Section]

    def get(self, name: str) -> Field:
        return self.fields.get(name, ABSENT)


def sections(source: Source, text: str, single: tuple[str, ...]) -> list[Section]:
    """`text` has its comments blanked. The fields named in `single` must not be repeated."""

    def section(block: Block) -> Section:
        opening, *entries = tokens(block)
        fields = {}
        for entry in entries:
            start = entry.index("=") + 1
            name = entry[: start - 1].rstrip().lower()
            if name in fields and name in single:
                raise source.error(f"'{name}' is given twice.", offset(entry))
            fields[name] = Field(entry[start:].rstrip().removesuffix(";"), offset(entry) + start)
        return Section(
            opening.rstrip()[:-1].rstrip(), offset(opening), fields, list(map(section, subtrees(block)))
        )

    return list(map(section, subtrees(parse(source, "fields", text))))


def unquoted(item: str) -> str:
    """A backslash keeps a quote or a backslash, or continues the string on the next line."""
    if not item.startswith('"'):
        return item
    if "\\" not in item:
        return item[1:-1]
    return _ESCAPE.sub(
        lambda found: "" if found[1][0] == "\n" else found[1 if found[1] in '"\\' else 0], item[1:-1]
    )
