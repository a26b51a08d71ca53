"""A real page, worked as a lecturer would work it."""

import numpy as np
from playwright.sync_api import expect

from scenes.display.stage.painter import from_view
from scenes.files.scenarios.scenario import load

NO_PIXELS = "WebGL2RenderingContext.prototype.drawElements = () => {};"
EXPOSE = """async () => {
  const names = ["link/state", "view/viewport", "view/framing", "graphs/panes"];
  const modules = await Promise.all(names.map((name) => import(`precess/${name}.js`)));
  window.app = Object.assign({}, ...modules);
}"""


class Lectern:
    def __init__(self, context, program, path=""):
        self.context, self.program, self.page = context, program, context.new_page()
        self.errors, self.expects_a_traceback = [], False
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("dialog", lambda dialog: self.errors.append(dialog.message) or dialog.dismiss())
        self.page.on("request", self._stay_offline)
        self.page.goto(program.url + path)
        self.ready()

    def _stay_offline(self, request):
        if not request.url.startswith((self.program.url, "blob:", "data:")):
            self.errors.append(f"the page asked for {request.url}")

    def ready(self):
        self.page.evaluate(EXPOSE)
        self.until("app.viewport.camera || !notice.hidden")

    def reload(self):
        self.page.reload()
        self.ready()

    def until(self, condition):
        self.page.wait_for_function(condition, timeout=30_000)

    def get(self, expression):
        return self.page.evaluate(expression)

    def control(self, kind, name):
        return self.page.locator(f'.{kind}[data-name="{name}"]:visible')

    def press(self, name):
        self.control("button", name).click()

    def tab(self, name):
        if name == "all":
            self.tab("main")
        self.press(f"tab-{name}")
        expect(self.page.locator(f"#panel-{name}")).to_be_visible()

    def choose(self, name, title):
        self.control("menu", name).locator("select").select_option(label=title)

    def system(self, title):
        self.page.locator("#title").click()
        self.page.locator("#gallery").get_by_role("button", name=title, exact=True).click()

    def box(self, name):
        return self.control("winput", name).locator("input")

    def type(self, name, text):
        self.box(name).fill(text)
        self.box(name).press("Enter")

    def slide(self, name, *fractions):
        """Take the handle, and drag it through these fractions of the track."""
        slider = self.control("slider", name)
        slider.locator(".ui-slider-handle").hover()
        track, mouse = slider.locator(".ui-slider").bounding_box(), self.page.mouse
        mouse.down()
        for fraction in fractions:
            mouse.move(track["x"] + fraction * track["width"], track["y"] + track["height"] / 2)
        mouse.up()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pause(self, after=0.0):
        self.until(f"app.state.t >= {after}")
        self.keys("Space")
        self.until("!app.state.running")
        return self.get("app.state.t")

    def sync(self):
        """Wait until Python has answered everything done so far. Two changes of theme are the marker."""
        for _ in range(2):
            theme = self.get("app.state.look.theme")
            self.page.locator("body").dispatch_event("keydown", {"key": "t"})
            self.until(f"app.state.look.theme !== '{theme}'")

    def setup(self):
        """What Python holds, by way of the file that Save gives."""
        self.sync()
        with self.page.expect_download() as download:
            self.page.locator("#save").dispatch_event("click")
        return load(download.value.path()).setup

    def part(self, name, attribute="pos"):
        """A vector of one of VPython's objects in the page, on the physics' axes."""
        found = f"glowObjs.find((o) => o?.part?.[0] === '{name}' && o.visible).{attribute}"
        return from_view(self.get(f"(({{x, y, z}}) => [x, y, z])({found})"))

    def on_screen(self, point):
        x, y, z = np.asarray(point).tolist()
        across, up = self.get(f"app.project(app.viewport.camera, [{x}, {z}, {-y}])")
        box = self.page.locator("#view").bounding_box()
        return box["x"] + box["width"] * (1 + across) / 2, box["y"] + box["height"] * (1 - up) / 2


class Student(Lectern):
    """The same for a published page, at `program.url`."""

    def ready(self):
        self.page.wait_for_function("!document.body.matches('.starting')", polling=200, timeout=90_000)
        self.page.evaluate(EXPOSE)
        self.until("app.viewport.camera")

    def saved(self, button):
        with self.page.expect_download() as download:
            self.page.locator(button).click()
        return download.value.path()
