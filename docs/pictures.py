"""Takes the docs' pictures from the real page. Run `python -m docs.pictures`."""

import io
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page

from benchmarks.rig import blank_page, browser, program

FOLDER = Path(__file__).parent / "pictures"
RATE = 25  # frames a second, on a clock that waits for each picture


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


with browser() as chromium:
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
    with opened(chromium, "open", "top") as page:
        for _ in range(5):
            page.keyboard.press("PageDown")
        still(page, "lesson", 3.0)
