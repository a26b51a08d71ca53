"""The private names of VPython that adapter.py leans on.

browser/test_vpython_private_names.py does the same for adapter.js.
"""

import gc
import re
from pathlib import Path

import pytest

from scenes.display import adapter
from scenes.display.adapter import Space, vp

SCENES = Path(adapter.__file__).parents[1]


@pytest.mark.parametrize(
    "name",
    [*Space()._state, "_view_constructed", "package", "initialize", "addattr", "appendcmd"],
)
def test_base_object_has(name):
    assert hasattr(vp.baseObj, name)


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("cylinder", "pos axis up size color"),
        ("curve", "origin axis up size color"),
        ("slider", "value"),
        ("winput", "text"),
        ("checkbox", "checked"),
        ("radio", "checked"),
        ("menu", "selected"),
    ],
)
def test_attributes_are_stored_under_an_underscore(kind, names):
    with Space():
        thing = getattr(vp, kind)(**({} if kind in ("cylinder", "curve") else {"bind": print, "choices": ["a"]}))
    assert [name for name in names.split() if not hasattr(thing, "_" + name)] == []


def test_only_the_adapters_touch_vpython():
    scripts = [path.name for path in SCENES.rglob("*.js") if re.search(r"\.__|glowObjs", path.read_text("utf-8"))]
    modules = [
        path.name for path in SCENES.rglob("*.py") if re.search("import.*vpython|baseObj", path.read_text("utf-8"))
    ]
    assert (scripts, modules) == (["adapter.js"], ["adapter.py"])


def test_two_tabs_do_not_share_objects():
    first, second = Space(), Space()
    first.changes(), second.changes()
    with first:
        vp.sphere()
    assert second.changes() == {} and [cmd["cmd"] for cmd in first.changes()["cmds"]] == ["sphere"]


def test_a_closed_tabs_objects_leave_the_others_alone():
    with Space():
        vp.sphere(), vp.curve(), vp.gcurve(graph=vp.graph()), vp.button(bind=print)
    with Space() as other:
        vp.graph()
        gc.collect()
    assert "delete" not in [cmd.get("cmd") for cmd in other.changes()["cmds"]]
