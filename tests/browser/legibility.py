"""Measuring the text that the figures hold."""

from itertools import combinations

SMALLEST_PX = 10

# Each text's box in screen pixels, from the browser's own measure of its letters.
_TEXTS = """(name) => {
    const view = [...Bokeh.index.all_views()].find((view) => view.model.name === name && view.frame)
    const context = document.createElement("canvas").getContext("2d")
    const setting = (glyph, name) => glyph[name].value ?? glyph[name]
    const layers = view.model.renderers.filter(({glyph}) => glyph.type === "Text")
    return layers.flatMap(({glyph, data_source: {data}}) =>
        [...data.text].map((text, i) => {
            const [weight, family] = [setting(glyph, "text_font_style"), setting(glyph, "text_font")]
            context.font = `${weight} ${data.size[i]} ${family}`
            const [size, {width}] = [parseFloat(data.size[i]), context.measureText(text)]
            const shift = {left: 0, center: 0.5, right: 1}[setting(glyph, "text_align")]
            const left = view.frame.x_scale.compute(data.x[i]) - shift * width
            const top = view.frame.y_scale.compute(data.y[i]) - 0.45 * size
            return {text, size, left, right: left + width, top, bottom: top + 0.9 * size}
        }),
    )
}"""


def texts(app, figure):
    app.drawn(figure)
    return app.page.evaluate(_TEXTS, figure)


def text_faults(app):
    """A sentence for each text in the network or the tree that is too small or overlaps another."""
    faults = []
    for figure in ("network", "tree"):
        boxes = texts(app, figure)
        faults += [f"{box['text']} is {box['size']} px" for box in boxes if box["size"] < SMALLEST_PX]
        faults += [f"{a['text']} overlaps {b['text']}" for a, b in combinations(boxes, 2) if _overlap(a, b)]
    return faults


def _overlap(a, b):
    return all(
        min(a[high], b[high]) > max(a[low], b[low]) for low, high in (("left", "right"), ("top", "bottom"))
    )
