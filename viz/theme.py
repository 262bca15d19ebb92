"""The colours and the typeface, stated once for the canvas, the stylesheets and the card sizes."""

import base64
from functools import cache
from pathlib import Path

from PIL import ImageFont

COLOURS = {
    "page": "#f3f2ee",
    "pane": "#ffffff",
    "line": "#dedcd5",
    "track": "#edece7",
    "edge": "#a9adb5",
    "muted": "#676d7a",
    "ink": "#1c2333",
    "belief": "#2f6fde",
    "belief-pale": "#bcd1f6",
    "belief-wash": "#ebf1fd",
    "forced": "#7a3fc0",
    "forced-pale": "#d9c5f2",
    "forced-wash": "#efe6fa",
    "pruned": "#c8431a",
    "pruned-wash": "#fdeee8",
    "rule": "#0b7d6e",
    "active": "#e39a00",
    "active-wash": "#fff1c7",
}
FONT = '"Bucketscope Plex", "Helvetica Neue", Arial, sans-serif'
REGULAR, BOLD = 400, 600

_MEASURED_AT = 120  # large, so that hinting does not round the widths


def text_width(text: str, size: float, weight: int = REGULAR) -> float:
    """The width in pixels. A letter outside the bundled font is allowed a full em."""
    latin = "".join(letter for letter in text if letter <= "\xff")
    return size * (_font(weight).getlength(latin) / _MEASURED_AT + len(text) - len(latin))


@cache
def font_urls() -> dict[str, str]:
    """Each weight as a data URL, so that no page needs a request for it."""
    encoded = {weight: base64.b64encode(_font_file(weight).read_bytes()) for weight in (REGULAR, BOLD)}
    return {str(weight): f"data:font/woff2;base64,{data.decode()}" for weight, data in encoded.items()}


def css_variables() -> str:
    colours = "".join(f"--{name}: {value}; " for name, value in COLOURS.items())
    return f":host {{ {colours}--font: {FONT}; }}\n"


def _font_file(weight: int) -> Path:
    return Path(__file__).parent / "fonts" / f"ibm-plex-sans-latin-{weight}-normal.woff2"


@cache
def _font(weight: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(weight), _MEASURED_AT)
