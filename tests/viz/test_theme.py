"""The palettes, as people with and without colour blindness see them."""

from itertools import combinations

import numpy as np
import pytest

from bucketscope.viz.theme import COLOURS, DARK_COLOURS

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
MEANINGS = ("belief", "forced", "pruned", "rule", "active", "ink")
TEXT_ON = {
    "pane": ("ink", "muted", "belief", "forced", "pruned", "rule"),
    "page": ("ink", "muted"),
    "belief-pale": ("ink",),
    "belief-wash": ("ink", "muted"),
    "active-wash": ("ink", "muted"),
    "forced-pale": ("ink",),
    "forced-wash": ("forced",),
    "line": ("ink",),
}
both = pytest.mark.parametrize("palette", [COLOURS, DARK_COLOURS], ids=["light", "dark"])


def xyz(colour, eye="typical"):
    coded = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    return TO_XYZ @ np.clip(np.dot(EYES[eye], linear), 0, 1)


def lab(colour, eye):
    shares = xyz(colour, eye) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(shares > 0.008856, np.cbrt(shares), 7.787 * shares + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@both
@pytest.mark.parametrize("eye", EYES)
def test_colours_with_different_meanings_stay_apart(palette, eye):
    distances = {
        pair: round(np.linalg.norm(lab(palette[pair[0]], eye) - lab(palette[pair[1]], eye)))
        for pair in combinations(MEANINGS, 2)
    }
    assert {pair: distance for pair, distance in distances.items() if distance < 20} == {}


@both
def test_text_has_the_contrast_of_wcag_aa(palette):
    for ground, inks in TEXT_ON.items():
        for ink in inks:
            dim, bright = sorted(xyz(palette[role])[1] + 0.05 for role in (ground, ink))
            assert bright / dim >= 4.5, (ink, ground)


def test_a_light_colour_names_its_role():
    """The browser finds a figure's dark colours from its light ones."""
    assert len(set(COLOURS.values())) == len(COLOURS)
