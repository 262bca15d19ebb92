"""Damages files at random. For a long run: python -m tests.formats.fuzz SECONDS [FILE ...]"""

import random
import re
import sys
import time
import warnings

import bucketscope as bs
from bucketscope.engine.formats.files import extension, parse_network
from bucketscope.engine.formats.source import Source
from tests.formats.examples import GARDENS

SCRAPS = [
    *'(){}[]<>;,|"#%&=:\\/*-.e09 \n\t\f\xa0²٣',
    *("", "//", "/*", "*/", "<!--", "&a;", "<a/>", "#7", "@imposs", "1e99", "1e999", "nan", "-1", "9" * 5000),
    *("table", "default", "property", "node", "class", "instance", "potential", "levels = (0, 1);"),
]


def mutated(text, draw):
    """A few edits, each of which swaps some characters or words for a scrap or for other parts."""
    for _ in range(draw.choice([1, 1, 2, 4])):
        parts = re.split(r"\b", text) if draw.random() < 0.5 else text
        start, other = (draw.randrange(len(parts) + 1) for _ in range(2))
        new = (
            draw.choice(SCRAPS)
            if draw.random() < 0.7
            else "".join(parts[other : other + draw.choice([1, 9])])
        )
        text = "".join(parts[:start]) + new + "".join(parts[start + draw.choice([0, 1, 1, 9]) :])
    return text


def main(seconds, *paths):
    """Each format gets `seconds`. Anything but a network or an `InputError` ends the run, and is printed."""
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", bs.InputWarning)
    seeds = {ending: [text] for ending, text in GARDENS.items()}
    for path in paths:
        seeds.get(extension(path), seeds[".xmlbif"]).append(Source.read(path).text)
    draw = random.Random()
    for ending, texts in seeds.items():
        tries, end = 0, time.monotonic() + float(seconds)
        while time.monotonic() < end:
            text, tries = mutated(draw.choice(texts), draw), tries + 1
            try:
                parse_network(Source(f"fuzzed{ending}", text))
            except bs.InputError:
                pass
            except Exception:
                print(text)
                raise
        print(f"{ending}: {tries:,} files", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
