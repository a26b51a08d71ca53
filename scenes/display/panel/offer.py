"""The controls that are offered for the system that is shown: all of its own, or those that a sheet's step allows."""

from functools import lru_cache
from typing import NamedTuple

from physics.model import System
from scenes.declare import Scene
from scenes.declare.chaos import varied_parameters
from scenes.declare.scene import COMPARE
from scenes.declare.view import STOPWATCH
from scenes.declare.view_readers import LAYOUTS
from scenes.display.document import Document
from scenes.session.limits.rules import LAYOUT_WITH
from scenes.session.session import Session


class Offer(NamedTuple):
    """What a system's controls are built from. All names are in the order in which the controls have them."""

    kind: type[System]
    main: tuple[str, ...]  # These parameters are on the Values tab.
    main_layers: tuple[str, ...]  # So are these layers.
    readouts: tuple[str, ...]
    plots: tuple[str, ...]
    layers: tuple[str, ...]
    layouts: tuple[str, ...] = tuple(LAYOUTS)
    is_limited: bool = False  # This is true in a sheet. Only there do the remaining fields differ from their defaults.
    has_show_tab: bool = True
    has_compare_tab: bool = True
    has_layouts_on_main: bool = False
    formulas: tuple[str, ...] | None = None  # The Theory tab may have only these.
    varied: tuple[tuple[str, str], ...] = ()  # These are the pairs of the step's own `varied_parameters`.

    def may_vary(self, name: str, use: str) -> bool:
        """Tell whether the twin, the cloud or the diagram, whichever `use` names, may vary this parameter."""
        return not self.is_limited or name in self.main or (use, name) in self.varied


@lru_cache(maxsize=8)
def _whole(scene: Scene) -> Offer:
    readouts, plots, layers = tuple(scene.readouts), tuple(scene.plots), tuple(scene.layers)
    return Offer(scene.kind, scene.main, scene.main_layers, readouts, plots, layers)


def offer_of(session: Session) -> Offer:
    """Return what is offered now. Whatever is allowed but has no tab of its own is offered on the Values tab."""
    scene, lesson, allowed = session.experiment.scene, session.teacher.lesson, session.limits.allowance
    if not (lesson and allowed):
        return _whole(scene)
    view, has_show, has_compare = lesson.view, "show" in allowed.tabs, "compare" in allowed.tabs
    layers = tuple(name for name in scene.layers if name in allowed.layers)
    without_tab = [name for name in layers if not (has_compare if scene.layers[name].group == COMPARE else has_show)]
    most_panes = max(min(len(allowed.plots), 2), view.panes)
    return Offer(
        scene.kind,
        main=tuple(allowed.sliders),
        main_layers=tuple(name for name in without_tab if name not in view.layers),
        readouts=tuple(name for name in scene.readouts if name in allowed.readouts),
        plots=tuple(name for name in scene.plots if name in allowed.plots),
        layers=layers,
        layouts=tuple(name for name in LAYOUTS if LAYOUT_WITH.index(name) <= most_panes),
        is_limited=True,
        has_show_tab=has_show,
        has_compare_tab=has_compare,
        has_layouts_on_main=bool(allowed.plots and not view.panes and not has_show),
        formulas=None if session.limits.has_whole_theory else lesson.step.formulas,
        varied=tuple(varied_parameters(scene, lesson.setup).items()) if has_compare else (),
    )


def show_limits(page: Document, session: Session) -> None:
    """Tell the page which of its own buttons, headings and keys to leave out."""
    limits, offer, experiment, handout = session.limits, offer_of(session), session.experiment, session.handout
    withheld = []
    if allowed := limits.allowance:
        is_offered = {
            "values": offer.main or offer.main_layers or offer.has_layouts_on_main or allowed.tools,
            "show": offer.has_show_tab,
            "compare": offer.has_compare_tab,
            "files": limits.has_files,
            "saving": not limits.hidden,
            "data": limits.has_files and limits.has_panel("lab"),
            "tools": allowed.tools,
            "stopwatch": STOPWATCH in allowed.tools,
            "presets": limits.has_presets and experiment.kind.presets,
            "gallery": not handout or sum(item.listed for item in handout.items) > 1,
            "layouts": len(offer.layouts) > 1,
            "readouts": len(offer.readouts) > len(experiment.scene.shown_readouts(experiment.setup)),
            "derivation": limits.has_derivation,
            "grips": not experiment.failure and limits.has_grips,
        }
        withheld = [name for name, is_there in is_offered.items() if not is_there]
    page.tell("withheld", withheld)
