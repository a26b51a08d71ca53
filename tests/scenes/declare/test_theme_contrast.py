"""Both themes can be read, by WCAG 2's measure."""

import pytest

from scenes.declare.palette import THEMES, rgb
from scenes.systems.catalogue import SCENES


def contrast(theme, *names):
    def luminance(name):
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb(theme, name))
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, names))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", THEMES)
def test_all_text_meets_aa(theme):
    inks = {"text", "muted", "orange", "red"}
    for scene in SCENES.values():
        curves = [y for plot in scene.plots.values() for y in plot.ys]
        inks |= {thing.color for thing in (*scene.readouts.values(), *scene.layers.values(), *curves)}
    pairs = [(ink, surface) for ink in inks for surface in ("panel", "view")]
    pairs += [(ink, surface) for ink in ("text", "muted") for surface in ("page", "control")]
    assert not [pair for pair in pairs if contrast(theme, *pair) < 4.5]
    assert contrast(theme, "edge", "panel") >= 3 and contrast(theme, "sky", "grid") >= 3
