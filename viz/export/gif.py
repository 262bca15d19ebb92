"""The steps as an animated image."""

import io
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageColor
from resvg_py import svg_to_bytes

from bucketscope.engine.progress import Progress
from bucketscope.viz.assets import VIZ
from bucketscope.viz.export.choices import Size, Steps
from bucketscope.viz.export.frames import filmed
from bucketscope.viz.export.subject import Subject
from bucketscope.viz.theme import COLOURS

_LAST_FRAME_SECONDS = 4
_NEAR_A_THEME_COLOUR = 8  # Pillow matches colours coarsely, so a closer one could take white's place


def gif(subject: Subject, steps: Steps, size: Size, seconds: float, progress: Progress) -> bytes:
    """All frames share a palette, so that each need hold only what changed."""
    with filmed(subject, steps, size, progress) as reel, tempfile.TemporaryDirectory() as fonts:
        _unpack_fonts(Path(fonts))

        def painted(at: int) -> Image.Image:
            png = svg_to_bytes(reel.draw(at), font_dirs=[fonts])
            return Image.open(io.BytesIO(png)).convert("RGB")

        samples = {at: painted(at) for at in (reel.steps[len(reel.steps) // 2], reel.steps[-1])}
        palette = _palette(list(samples.values()))
        pictures = (samples.get(at) or painted(at) for at in reel.steps)
        frames = (one.quantize(palette=palette, dither=Image.Dither.NONE) for one in pictures)
        durations = [1000 * seconds] * (len(reel.steps) - 1) + [1000 * max(seconds, _LAST_FRAME_SECONDS)]
        file = io.BytesIO()
        next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _unpack_fonts(folder: Path) -> None:
    """resvg reads TrueType only, and finds a face by the family that the file itself names."""
    for packed in (VIZ / "fonts").glob("*.woff2"):
        font = TTFont(packed)
        font.flavor = None
        for record in font["name"].names:
            if record.nameID in (1, 16):
                record.string = "Bucketscope Plex"
        font.save(folder / f"{packed.stem}.ttf")


def _palette(samples: list[Image.Image]) -> Image.Image:
    """The theme's colours exactly, and the samples' commonest blends of them."""
    theme = np.array([ImageColor.getrgb(colour) for colour in COLOURS.values()])
    found = (
        Image.fromarray(np.vstack([*map(np.asarray, samples)])).quantize(256 - len(theme) - 1).getpalette()
    )
    blends = np.reshape(found or [], (-1, 3))
    is_apart = np.abs(blends[:, None] - theme).max(axis=2).min(axis=1) > _NEAR_A_THEME_COLOUR
    palette = Image.new("P", (1, 1))
    palette.putpalette(list(chain(*theme.tolist(), *blends[is_apart].tolist())))
    return palette
