"""The private names that adapter.js leans on, looked up on the library's real objects before we touch them."""

import re

from hosting import ROOT, Program

from scenes.hosts.assets import assets
from scenes.hosts.bundle import script_names

# Where each name must be. `stage` is a canvas that has been activated, and `ball` a sphere in it.
NAMES = {
    "window": "__context __adjustupaxis handler decode fix_location glowObjs",
    "shaders": "render_vertex opaque_render_fragment",
    "curve.prototype": "__update",
    "label.prototype": "__update",
    "graph.prototype": "__update",
    "ball": "__model",
    "stage.camera": "__activate",
    "stage.__renderer": "render models add_model",
    "stage.__overlay_objects": "objects",
    "stage": "__handleEvents __canvas_element __activate __caption_anchor __width __height __last_width __last_height "
    "__center __axis __fov __range",
}
BY_EFFECT = {"__GSlang", "__mesh_id"}  # the library only reads these
SET_UP = """() => {
  window.__context = { glowscript_container: $("#glowscript") };
  window.__GSlang = "vpython";
  window.stage = canvas();
  window.ball = sphere();
  stage.__activate();
  stage.__renderer.render(0);
}"""


def test_the_library_has_each_name_where_we_look_for_it(browser):
    with Program("top") as program, browser.new_context() as context:
        page = context.new_page()
        scripts = "".join(f'<script src="{name}"></script>' for name in script_names(assets()))
        page.route(program.url, lambda route: route.fulfill(body=f"<body>{scripts}", content_type="text/html"))
        page.goto(program.url)
        page.evaluate(SET_UP)
        missing = [
            f"{owner}.{name}"
            for owner, names in NAMES.items()
            for name in names.split()
            if not page.evaluate(f"'{name}' in {owner}")
        ]
        assert missing == [] and "control_handler" in page.evaluate("String(handle_cmds)")  # it calls ours
        page.evaluate("stage.__renderer.add_model(Object.assign(Mesh.makeCube(), { __mesh_id: 'probe' }), false)")
        assert page.evaluate("'probe' in stage.__renderer.models")
        assert page.evaluate("cylinder().size.x") == 1 and page.evaluate("cylinder().size.y") == 2  # VPython's sizes


def test_no_private_name_is_left_unchecked():
    used = set(re.findall(r"\b__\w+", next(ROOT.glob("scenes/**/adapter.js")).read_text("utf-8")))
    assert used - {"__part"} <= set(re.findall(r"\w+", " ".join([*NAMES, *NAMES.values(), *BY_EFFECT])))
