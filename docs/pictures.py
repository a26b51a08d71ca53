"""Takes the pictures from the real page. Run `python -m docs.pictures`, with `manual` or `gallery` for only those."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps
from playwright.sync_api import Browser, Page

from benchmarks.rig import blank_page, browser, program
from scenes.hosts.assets import PAGE
from scenes.systems.catalogue import names

FOLDER = Path(__file__).parent / "pictures"
README = Path(__file__).parents[1] / "README.md"
RATE = 25  # frames a second, on a clock that waits for each picture
CARD = 360, 240  # pixels, for a screen of twice the usual density
ONLY_THE_VIEW = "#numbers, #labels, #key, #status { visibility: hidden }"
MOMENTS = {  # s on the screen, at which each is best seen
    "top": 5.2,
    "disk": 10.4,
    "pendulum": 14.6,
    "body": 3.0,
    "tippe-top": 8.0,
    "simple-pendulum": 1.3,
    "driven-oscillator": 3.0,
    "hoop": 4.2,
    "spring-pendulum": 11.6,
    "kapitza": 0.2,
    "orbit": 11.2,
    "foucault": 16.4,
    "three-body": 15.6,
    "coupled-pendulums": 4.0,
    "wilberforce": 5.4,
    "double-pendulum": 5.0,
    "driven-pendulum": 3.0,
}


def play(page: Page, seconds: float) -> None:
    page.evaluate(f"soak.play({round(seconds * RATE)}, {RATE}, 0, 1)")


def picture(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


@contextmanager
def opened(chromium: Browser, *arguments: str) -> Iterator[Page]:
    with blank_page(chromium, "soak.js", ratio=1.5) as page, program(page, "benchmarks.timed", str(RATE), *arguments):
        time.sleep(4)  # for the first frame
        yield page


def still(page: Page, name: str, seconds: float, *clicks: str) -> None:
    for control in clicks:
        page.locator(f"[data-name={control}] :is(input, button)").last.evaluate("control => control.click()")
    play(page, seconds)
    picture(page).save(FOLDER / f"{name}.webp", quality=90)


def animation(page: Page) -> None:
    """Two turns of the precession."""
    frames = []
    for _ in range(105):
        play(page, 1 / RATE)
        frames.append(picture(page).resize((960, 540), Image.Resampling.LANCZOS))
    # One palette for all frames keeps the still parts still. Common colours count less, or they would fill it.
    pixels = np.concatenate([np.asarray(frame).reshape(-1, 3) for frame in frames[::7]])
    colors, counts = np.unique(pixels, axis=0, return_counts=True)
    sample = np.repeat(colors, np.sqrt(counts).astype(int), axis=0)
    palette = Image.fromarray(sample[None]).quantize(255, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "top.gif", save_all=True, append_images=rest, duration=1000 // RATE, loop=0)


def card(page: Page, name: str) -> None:
    """The view alone, cut down to what stands out from its background."""
    page.add_style_tag(content=ONLY_THE_VIEW)
    play(page, MOMENTS[name])
    view = Image.open(io.BytesIO(page.locator("#view").screenshot())).convert("RGB")
    background = tuple(np.asarray(view)[2, view.width // 2].tolist())
    plain = Image.new("RGB", view.size, background)
    standing_out = ImageChops.difference(view, plain).convert("L").point(lambda level: 255 * (level > 40))
    left, top, right, bottom = standing_out.getbbox() or (0, 0, *view.size)
    mask = ImageOps.expand(Image.new("L", (view.width - 60, view.height - 60), 255), 30)
    faded = Image.composite(view, plain, mask.filter(ImageFilter.GaussianBlur(12)))  # or the floor would end in an edge
    view = Image.composite(view, faded, standing_out)
    scale = 1.12 * max((right - left) / CARD[0], (bottom - top) / CARD[1]) / 2
    x, y = (left + right) / 2 + view.width, (top + bottom) / 2 + view.width
    box = x - scale * CARD[0], y - scale * CARD[1], x + scale * CARD[0], y + scale * CARD[1]
    cut = ImageOps.expand(view, view.width, background).resize(CARD, Image.Resampling.LANCZOS, box)
    cut.save(PAGE / "pictures" / f"{name}.webp", quality=80)


def gallery(chromium: Browser) -> None:
    for name in names():
        with opened(chromium, name) as page:
            card(page, name)


def manual(chromium: Browser) -> None:
    with opened(chromium, "top") as page:
        play(page, 4)
        animation(page)
        still(page, "top", 1.2, "tab-theory", "tilt-circles")
    with opened(chromium, "disk") as page:
        still(page, "disk", 10.4)
    with opened(chromium, "pendulum") as page:
        still(page, "pendulum", 14.6)
    with opened(chromium, "body") as page:
        play(page, 0.2)
        still(page, "body", 12.2, "momentum-sphere")
    with opened(chromium, "tippe-top") as page:
        still(page, "tippe-top", 19.24)
    with opened(chromium, "top") as page:
        page.locator("#new-system").evaluate("button => button.click()")
        play(page, 0.2)
        time.sleep(2)  # to derive it
        still(page, "editor", 6.2)
    with opened(chromium, "top") as page:
        page.locator("#title").click()
        still(page, "gallery", 1.0)
    with NamedTemporaryFile("w", encoding="utf-8", suffix=".toml") as typed:
        print(README.read_text("utf-8").partition("```toml")[2].partition("```")[0], file=typed, flush=True)
        with opened(chromium, "open", typed.name) as page:
            still(page, "elastic", 6.0)
    with opened(chromium, "open", "top") as page:
        for _ in range(5):
            page.keyboard.press("PageDown")
        still(page, "lesson", 3.0)


with browser() as chromium:
    for part in sys.argv[1:] or ("gallery", "manual"):
        {"gallery": gallery, "manual": manual}[part](chromium)
