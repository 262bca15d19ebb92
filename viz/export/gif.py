"""The steps as an animated image."""

import io
import tempfile
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageColor
from resvg_py import svg_to_bytes

from bucketscope.engine.errors import Error
from bucketscope.engine.progress import DONE, Progress
from bucketscope.engine.workers import Pool
from bucketscope.viz.assets import VIZ
from bucketscope.viz.export.choices import Size, Steps
from bucketscope.viz.export.frames import filmed
from bucketscope.viz.export.subject import Subject
from bucketscope.viz.theme import COLOURS

_LAST_FRAME_SECONDS = 4
_NEAR_A_THEME_COLOUR = 8  # Pillow matches colours coarsely, so a closer one could take white's place


def gif(subject: Subject, steps: Steps, size: Size, seconds: float, progress: Progress) -> bytes:
    """All frames share a palette, so that each need hold only what changed."""
    pngs = _painted(filmed(subject, steps, size, progress).drawings, progress)

    def opened(png: bytes) -> Image.Image:
        progress.check()
        return Image.open(io.BytesIO(png)).convert("RGB")

    palette = _palette([opened(pngs[len(pngs) // 2]), opened(pngs[-1])])
    frames = (opened(png).quantize(palette=palette, dither=Image.Dither.NONE) for png in pngs)
    durations = [1000 * seconds] * (len(pngs) - 1) + [1000 * max(seconds, _LAST_FRAME_SECONDS)]
    file = io.BytesIO()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _painted(drawings: list[str], progress: Progress) -> list[bytes]:
    """In processes, because resvg holds the interpreter's lock."""

    def paint(drawing: str, _: Progress) -> bytes:  # nested, so that no worker imports this module, and Bokeh
        return svg_to_bytes(drawing, font_dirs=[fonts])

    tasks, pngs = [partial(paint, drawing) for drawing in drawings], {}
    progress.start(len(tasks))
    progress.enter("painting the frames")
    with tempfile.TemporaryDirectory() as fonts, closing(Pool(None, None).results(tasks, progress)) as done:
        _unpack_fonts(Path(fonts))
        for task, png in done:
            if isinstance(png, BaseException):
                raise Error(f"A frame could not be painted: {png}") from png
            pngs[task] = png
            progress.counters[DONE] += 1
    return [pngs[task] for task in tasks]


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
