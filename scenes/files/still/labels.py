"""Writes the labels of a still picture, in the font that the page carries for its formulas."""

import math
import unicodedata
from functools import cache
from itertools import cycle, groupby, product
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from physics.model import Array
from physics.translation import translated
from scenes.declare.line_styles import Dashes
from scenes.declare.palette import THEMES, Rgb

FONT = Path(__file__).parents[2] / "page" / "font" / "noto-sans-math.woff2"
SIZE = 16  # pixels
SAMPLE = 34, 2  # the length and the width of a line in the key (pixels)
SCRIPTS = {"<sub>": 4, "<super>": -6}  # pixels below the baseline, keyed by Unicode's tag for such a character
STAND_INS = str.maketrans({"ß": "ss", "„": "“", "«": "“", "»": "”"})  # The font lacks these.


class Label(NamedTuple):
    """A text beside a point. All is in pixels, from the left and from the top."""

    text: str
    color: Rgb
    at: Array
    away: Array  # it points to the side that the text prefers
    gap: float


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype(FONT, size)
    except OSError:  # Pillow was built without Brotli, which WOFF2 needs
        return ImageFont.load_default(size)


@cache
def _has_glyph(character: str) -> bool:
    return bytes(_font(SIZE).getmask(character)) != bytes(_font(SIZE).getmask("\U0010ffff"))


def _lettering(text: str) -> Image.Image | None:
    """A mask of the text, or None if the font lacks a character. Subscripts are plain characters, set small."""
    text = text.translate(STAND_INS)
    mask, x = Image.new("L", (2 * SIZE * len(text), SIZE + 6)), 1.0
    for drop, run in groupby(text, lambda one: SCRIPTS.get(unicodedata.decomposition(one).partition(" ")[0], 0)):
        piece = unicodedata.normalize("NFKC" if drop else "NFC", " ".join("".join(run).splitlines()))
        if not all(map(_has_glyph, piece)):
            return None
        font = _font(12 if drop else SIZE)
        ImageDraw.Draw(mask).text((x, SIZE + drop), piece, 255, font, "ls")
        x += font.getlength(piece)
    return mask.crop((0, 0, math.ceil(x) + 1, mask.height))


def _after_sample(words: Image.Image, dashes: Dashes) -> Image.Image:
    """A mask of a short line with these dashes, and then of some words."""
    (length, width), x, y = SAMPLE, 0, 2 * SIZE // 3
    mask = Image.new("L", (length + 4 + words.width, words.height))
    mask.paste(words, (length + 4, 0))
    for number, part in enumerate(cycle(dashes or [length])):
        end = min(x + round(part * width), length)
        mask.paste(0 if number % 2 else 255, (x, y, end, y + width))
        if (x := end) == length:
            break
    return mask


def write_labels(image: Image.Image, labels: list[Label], key: dict[str, tuple[str, Dashes]], theme: str) -> None:
    """Write the key, which gives a colour and dashes for each name, and then each label that finds a free place."""
    taken: list[tuple[int, int, int, int]] = []

    def write(mask: Image.Image, x: int, y: int, ink: str | tuple[int, ...]) -> None:
        for dx, dy in product((-1, 0, 1), repeat=2):  # a halo, which sets the text off from what is behind it
            image.paste(THEMES[theme]["view"], (x + dx, y + dy), mask)
        image.paste(ink, (x, y), mask)
        taken.append((x, y, x + mask.width, y + mask.height))

    for name, (color, dashes) in key.items():
        if words := _lettering(translated(name)):
            write(
                _after_sample(words, dashes),
                8,
                image.height - 4 - words.height * (len(taken) + 1),
                THEMES[theme][color],
            )
    for text, rgb, (x, y), (dx, dy), gap in labels:
        if not (text and 0 <= x <= image.width and 0 <= y <= image.height and (mask := _lettering(translated(text)))):
            continue
        (width, height), side = mask.size, math.atan2(dy, dx) if dx or dy else -math.pi / 2
        for distance, eighths in product((gap + 2, gap + SIZE), (0, 1, -1, 2, -2, 3, -3, 4)):
            cos, sin = math.cos(side + eighths * math.pi / 4), math.sin(side + eighths * math.pi / 4)
            left = x + cos / max(abs(cos), abs(sin)) * (distance + width / 2) - width / 2
            top = y + sin / max(abs(cos), abs(sin)) * (distance + height / 2) - height / 2
            left, top = round(min(max(left, 0), image.width - width)), round(min(max(top, 0), image.height - height))
            if not any(left < c and a < left + width and top < d and b < top + height for a, b, c, d in taken):
                write(mask, left, top, tuple(round(255 * part) for part in rgb))
                break
