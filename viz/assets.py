"""Scripts and stylesheets as single strings, since a notebook or an exported file has no server to ask."""

import re
from functools import cache
from pathlib import Path

from bucketscope.viz.theme import css_variables

VIZ = Path(__file__).resolve().parent

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)"\n', re.MULTILINE)


@cache
def script(entry: Path) -> str:
    """A module joined with all that it imports. They share one scope, so top-level names must differ."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    add(entry.resolve())
    return "\n".join(sources.values())


@cache
def stylesheet(*paths: Path) -> str:
    """The theme's variables, the rules that every part shares, and then `paths`."""
    files = (VIZ / "css" / "base.css", *paths)
    return css_variables() + "\n".join(path.read_text(encoding="utf-8") for path in files)
