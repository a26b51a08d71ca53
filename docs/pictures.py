"""Take the pictures from the real page. Run `python -m docs.pictures`, or name some of the parts in `main`."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps
from playwright.sync_api import Browser, Locator, Page

from benchmarks.rig import blank_page, browser, program
from scenes.cli import main as precess
from scenes.hosts.assets import PAGE
from scenes.systems.catalogue import names

FOLDER = Path(__file__).parent / "pictures"
README = Path(__file__).parents[1] / "README.md"
RATE = 25  # frames a second, on a clock that waits for each picture
CARD_SIZE = 360, 240  # pixels, for a screen of twice the usual density
ANGLE_TO_BASKET = "74"  # degrees, for the values of the student in the picture
ONLY_THE_VIEW = "#numbers, #labels, #key, #status { visibility: hidden }"

# The time on the screen (s) at which each system is best seen.
MOMENTS = {
    "top": 5.2,
    "disk": 10.4,
    "pendulum": 14.6,
    "body": 3.0,
    "tippe-top": 8.0,
    "projectile": 3.4,
    "incline": 1.0,
    "atwood": 1.6,
    "collision": 3.0,
    "cradle": 0.9,
    "rocket": 4.0,
    "rolling-race": 3.4,
    "ladder": 1.9,
    "simple-pendulum": 1.3,
    "lab-pendulum": 1.85,
    "driven-oscillator": 3.0,
    "hoop": 4.2,
    "spring-pendulum": 11.6,
    "kapitza": 0.2,
    "orbit": 11.2,
    "foucault": 16.4,
    "turntable": 5.4,
    "three-body": 15.6,
    "coin": 4.2,
    "coupled-pendulums": 4.0,
    "wilberforce": 5.4,
    "double-pendulum": 5.0,
    "driven-pendulum": 3.0,
    "chain": 0.1,
    "magnetic-mirror": 4.4,
    "henon-heiles": 9.0,
}


def play(page: Page, seconds: float) -> None:
    page.evaluate(f"soak.play({round(seconds * RATE)}, {RATE}, 0, 1)")


def screenshot(page: Page | Locator) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


@contextmanager
def opened(chromium: Browser, *arguments: str) -> Iterator[Page]:
    """A page that shows Precess, started with these arguments. Its clock advances only in `play`."""
    with blank_page(chromium, "soak.js", ratio=1.5) as page, program(page, "benchmarks.timed", str(RATE), *arguments):
        time.sleep(4)  # The first frame has come by then.
        yield page


def save_still(page: Page, name: str, seconds: float, *clicks: str) -> None:
    """Click the named controls, play for this many seconds, and save the page as one of the manual's pictures."""
    for control in clicks:
        page.locator(f"[data-name={control}] :is(input, button)").last.evaluate("control => control.click()")
    play(page, seconds)
    screenshot(page).save(FOLDER / f"{name}.webp", quality=90)


def save_animation(page: Page) -> None:
    """Save two turns of the top's precession as a GIF."""
    frames = []
    for _ in range(105):
        play(page, 1 / RATE)
        frames.append(screenshot(page).resize((960, 540), Image.Resampling.LANCZOS))
    # One palette for all frames keeps the still parts still. Common colours count less, or they would fill it.
    pixels = np.concatenate([np.asarray(frame).reshape(-1, 3) for frame in frames[::7]])
    colors, counts = np.unique(pixels, axis=0, return_counts=True)
    sample = np.repeat(colors, np.sqrt(counts).astype(int), axis=0)
    palette = Image.fromarray(sample[None]).quantize(255, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "top.gif", save_all=True, append_images=rest, duration=1000 // RATE, loop=0)


def save_card(page: Page, name: str) -> None:
    """Save the picture for a system's card in the gallery. It is the view alone, cropped to the apparatus."""
    page.add_style_tag(content=ONLY_THE_VIEW)
    play(page, MOMENTS[name])
    view = screenshot(page.locator("#view"))
    background = tuple(np.asarray(view)[2, view.width // 2].tolist())
    plain = Image.new("RGB", view.size, background)
    difference = ImageChops.difference(view, plain).convert("L")
    apparatus = difference.point(lambda level: 255 if level > 40 else 0)  # a mask of what stands out

    # All but the apparatus fades out toward the border, or the floor would end in a hard edge.
    inner = ImageOps.expand(Image.new("L", (view.width - 60, view.height - 60), 255), 30)
    faded = Image.composite(view, plain, inner.filter(ImageFilter.GaussianBlur(12)))
    view = Image.composite(view, faded, apparatus)

    # The crop has the card's shape and a small margin. It may reach beyond the view, which is padded for that reason.
    left, top, right, bottom = apparatus.getbbox() or (0, 0, *view.size)
    (width, height), padding = CARD_SIZE, view.width
    scale = 1.12 * max((right - left) / width, (bottom - top) / height)
    x, y = (left + right) / 2 + padding, (top + bottom) / 2 + padding
    box = x - scale * width / 2, y - scale * height / 2, x + scale * width / 2, y + scale * height / 2
    card = ImageOps.expand(view, padding, background).resize(CARD_SIZE, Image.Resampling.LANCZOS, box)
    card.save(PAGE / "pictures" / f"{name}.webp", quality=80)


def readme_example() -> str:
    """The text of the first TOML block in the README."""
    _, _, rest = README.read_text("utf-8").partition("```toml")
    example, _, _ = rest.partition("```")
    return example


def gallery(chromium: Browser) -> None:
    for name in names():
        with opened(chromium, name) as page:
            save_card(page, name)


def manual(chromium: Browser) -> None:
    with opened(chromium, "top") as page:
        play(page, 4)
        save_animation(page)
        save_still(page, "top", 1.2, "tab-theory", "tilt-circles")
    with opened(chromium, "disk") as page:
        save_still(page, "disk", 10.4)
    with opened(chromium, "pendulum") as page:
        save_still(page, "pendulum", 14.6)
    with opened(chromium, "body") as page:
        play(page, 0.2)
        save_still(page, "body", 12.2, "momentum-sphere")
    with opened(chromium, "tippe-top") as page:
        save_still(page, "tippe-top", 19.24)
    with opened(chromium, "top") as page:
        page.locator("#new-system").evaluate("button => button.click()")
        play(page, 0.2)
        time.sleep(2)  # The new system is derived by then.
        save_still(page, "editor", 6.2)
    with opened(chromium, "top") as page:
        page.locator("#title").click()
        save_still(page, "gallery", 1.0)
    with NamedTemporaryFile("w", encoding="utf-8", suffix=".toml") as typed:
        print(readme_example(), file=typed, flush=True)
        with opened(chromium, "open", typed.name) as page:
            save_still(page, "elastic", 6.0)
    with opened(chromium, "open", "top") as page:
        for _ in range(5):
            page.keyboard.press("PageDown")
        save_still(page, "lesson", 3.0)


def lab(chromium: Browser) -> None:
    """Save the page as it shows a fit of linear drag to the lab lesson's data."""
    with TemporaryDirectory() as folder:
        fitted = str(Path(folder, "fitted.toml"))
        assert precess(["fit", "lab-pendulum", "--out", fitted]) == 0
        with opened(chromium, "open", fitted) as page:
            play(page, 1.85)
            page.locator(".fit-result").evaluate("result => result.scrollIntoView({ block: 'start' })")
            save_still(page, "lab", 1 / RATE)


def homework(chromium: Browser) -> None:
    """Save a step of the projectile's sheet, with a set-up that meets its goal. It runs on the real clock."""
    arguments = "open", "projectile-sheet", "--student", "20481", "--no-browser", "--port", "0"
    with blank_page(chromium, ratio=1.5) as page, program(page, "scenes", *arguments):
        page.locator("#step-list button").nth(2).click()
        angle = page.locator(".winput[data-name=alpha]:visible input")
        angle.fill(ANGLE_TO_BASKET)
        angle.press("Enter")
        for control in ("use-set-up", "run"):
            page.locator(f"[data-name={control}] button").click()
        page.locator("#ending span").wait_for()
        screenshot(page).save(FOLDER / "homework.webp", quality=90)


def main() -> None:
    parts = {"gallery": gallery, "manual": manual, "lab": lab, "homework": homework}
    with browser() as chromium:
        for name in sys.argv[1:] or parts:
            parts[name](chromium)


if __name__ == "__main__":
    main()
