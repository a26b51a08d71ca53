"""The only module that imports VPython, and the only one that uses its private names.

VPython keeps one list of objects and one queue of changes for the whole process, and sends them through a server of
its own. A `Space` gives each browser tab its own list and queue, and hands the changes to our host instead.
`page/vpython/adapter.js` is this module's counterpart in the browser.
"""

import importlib
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from scenes.declare.picture.pen import Triple


def _import_vpython() -> Any:
    """Import a copy of VPython for ourselves, so that a notebook's own `import vpython` finds it unchanged.

    The copy has stand-ins for two modules that it uses only to inspect its environment. It asks `pkg_resources`
    for its own version, but new Pythons lack that module and old ones warn about it. It also imports Spyder or Jupyter
    at any sign of them, though neither need be installed.
    """
    version = SimpleNamespace(get_distribution=lambda _: SimpleNamespace(version=""), DistributionNotFound=LookupError)
    surroundings = SimpleNamespace(__is_spyder=lambda: False, _isnotebook=False)
    stand_ins: dict[str, Any] = {"pkg_resources": version, "vpython._notebook_helpers": surroundings}

    def take_out() -> dict[str, Any]:
        names = [name for name in list(sys.modules) if name == "pkg_resources" or name.partition(".")[0] == "vpython"]
        return {name: sys.modules.pop(name) for name in names}

    theirs = take_out()
    sys.modules.update(stand_ins)
    try:
        return importlib.import_module("vpython")
    finally:
        take_out()
        sys.modules.update(theirs)


vp = _import_vpython()
_base = vp.baseObj
_base._view_constructed = True  # otherwise the first object would start VPython's own server
for _kind in (_base, vp.gobj):  # otherwise a closed tab's objects and graphs would queue their deletion in another tab
    _kind.__del__ = lambda _: None

LIBRARIES = Path(vp.__file__).parent / "vpython_libraries"


def page_script() -> str:
    """The part of VPython's page that turns its messages into objects, without the part that talks to its server."""
    html = (LIBRARIES / "glowcomm.html").read_text("utf-8")
    return html[html.index("var attrs = {'a':'pos'") : html.index('console.log("END OF GLOWCOMM")')]


class Space:
    """One tab's VPython objects. They may be made and changed only inside `with space:`."""

    def __init__(self, after: "Space | None" = None) -> None:
        """`after` is a space that this one replaces. Its objects' numbers are not reused: events may yet name them."""
        self._state: dict[str, Any] = {
            "objCnt": 0,
            "object_registry": {},
            "updates": {"cmds": [], "methods": [], "attrs": {}},
            "attrs": set(),
        }
        self.canvas = None
        with self:
            self.canvas = vp.canvas(autoscale=False, userzoom=False, userspin=False, userpan=False)
            if after:
                _base.objCnt = after._state["objCnt"]

    def _swap(self) -> None:
        """Exchange this tab's state with VPython's global state."""
        for name, own in self._state.items():
            self._state[name] = getattr(_base, name)
            setattr(_base, name, own)

    def __enter__(self) -> Self:
        self._swap()
        vp.canvas.selected = self.canvas
        return self

    def __exit__(self, *_: object) -> None:
        vp.canvas.selected = None
        self._swap()

    def changes(self) -> dict[str, Any]:
        """What has happened to the objects since the last call, in VPython's own encoding."""
        with self:
            for index, name in _base.attrs:
                value = getattr(_base.object_registry[index], name)
                _base.updates["attrs"].setdefault(index, {})[name] = value.value if type(value) is vp.vector else value
            message = _base.package(_base.updates)
            _base.initialize()
        return message


def set_vector(shape: Any, name: str, value: Triple) -> None:
    """Set one vector and no other. VPython's own setters turn `up` and `axis` together, which drifts and is slow."""
    setattr(shape, "_" + name, vp.vector(*value))
    shape.addattr(name)


def set_extra(thing: Any, name: str, value: Any) -> None:
    """Set an attribute that only our page knows."""
    thing.appendcmd({name: value})


def record_user_change(widget: Any, name: str, value: Any) -> None:
    """Record what the user has done to a widget, without sending it back."""
    setattr(widget, "_" + name, value)
