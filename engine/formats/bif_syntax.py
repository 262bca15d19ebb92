"""Comments and lists of names, as BIF and DSC write them."""

import re

from bucketscope.engine.formats.source import Source, blanked

# After a colon, two slashes belong to an address in a property.
_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|/(?<!:/)/[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_NAME = re.compile(r'"([^"]*)"|([^\s,"]+)')


def without_comments(source: Source) -> str:
    text = source.text
    return blanked(text, _STRING_OR_COMMENT) if "/" in text and ("//" in text or "/*" in text) else text


def names(text: str, count: int | None = None) -> list[str]:
    """Split a list of bare or quoted names at commas and spaces; at commas alone if that gives `count`."""
    if '"' in text:
        return [quoted or bare for quoted, bare in _NAME.findall(text)]
    found = text.replace(",", " ").split()
    if count is not None and len(found) > count and text.count(",") == count - 1:
        spaced = [name.strip() for name in text.split(",")]
        # A lone phrase is a JavaBayes list that is too long more often than it is one name.
        if count > 1 and all(spaced):
            return spaced
    return found
