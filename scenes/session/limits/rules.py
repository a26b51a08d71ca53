"""Compares a set-up with what a step of a sheet allows. Nothing here changes anything."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from physics.analysis.chaos.spread import PATCH
from physics.model import System
from physics.model.doubts import collected
from physics.model.parameters import Auto
from physics.translation import tr
from scenes.declare.chaos import varied_parameters
from scenes.declare.sheet import Allowance, is_on_slider
from scenes.declare.text.wording import phrase
from scenes.declare.view import Setup, ViewSettings
from scenes.session.teaching.departures import changed_comparisons
from scenes.session.teaching.lesson import ANSWER, Lesson
from scenes.systems.catalogue import scene_of

LAYOUT_WITH = "view", "graph", "both"  # These layouts have no plot, one and two.
NO_COMPARING = tr("This step of the sheet does not allow runs to be compared in that way.")


def not_shown(title: str) -> ValueError:
    return ValueError(tr("This step of the sheet does not show “{title}”.", title=title))


@contextmanager
def discreetly(allowed: Allowance | None) -> Iterator[None]:
    """Build a system without its own warnings and reasons, if those could quote a hidden value."""
    if not (allowed and allowed.hidden):
        yield
        return
    try:
        with collected():
            yield
    except ValueError:
        raise ValueError(tr("The motion cannot start with that value. Choose another.")) from None


def allowance_at(lesson: Lesson | None) -> Allowance | None:
    """Return what is allowed at a place in a lesson. That includes all that the step reveals, once it has done so."""
    if not (lesson and (allowed := lesson.step.allowance)):
        return None
    if lesson.phase != ANSWER:
        return allowed
    view, panel = lesson.view, lesson.step.panel
    may_open = panel in ("show", "theory", "compare", "file") or (panel == "lab" and not allowed.hidden)
    return allowed._replace(
        readouts=tuple(dict.fromkeys([*allowed.readouts, *(view.readouts or ())])),
        plots=tuple(dict.fromkeys([*allowed.plots, *view.shown_plots])),
        layers=tuple(dict.fromkeys([*allowed.layers, *sorted(view.layers)])),
        tabs=tuple(dict.fromkeys([*allowed.tabs, panel])) if may_open else allowed.tabs,
    )


def has_whole_theory(lesson: Lesson) -> bool:
    """Tell whether the Theory tab is allowed with all its formulas, and not only with those that the step reveals."""
    step = lesson.step
    if not step.allowance or "theory" in step.allowance.tabs:
        return True
    return lesson.phase == ANSWER and step.panel == "theory" and not step.formulas


def derivation_steps(lesson: Lesson) -> list[str]:
    """List the steps of the derivation that may be shown: all of them, or those that the step's own view reaches."""
    steps, reached = list(scene_of(type(lesson.setup.system)).derivation), lesson.view.derivation
    if has_whole_theory(lesson):
        return steps
    return steps[: steps.index(reached) + 1] if reached in steps else []


def check_slider(name: str, system: System, allowed: Allowance) -> None:
    """Refuse a parameter that has no slider."""
    if name not in allowed.sliders:
        label = system.parameter(name).label
        raise ValueError(tr("This step of the sheet does not allow “{label}” to be changed.", label=label))


def check_values(values: Mapping[str, Any], system: System, allowed: Allowance) -> None:
    """Refuse values that the allowed sliders cannot give."""
    for name, value in values.items():
        check_slider(name, system, allowed)
        parameter, ends = system.parameter(name), allowed.sliders[name]
        is_number = isinstance(value, float | int) and not isinstance(value, Auto) and not parameter.choices
        if is_number and not is_on_slider(value, ends):
            least, most = (phrase(end, parameter.shown_in, 4) for end in ends)
            raise ValueError(
                tr(
                    "In this step of the sheet, “{label}” must be from {least} to {most}.",
                    label=parameter.label,
                    least=least,
                    most=most,
                )
            )


def check_system(system: System, written: System, allowed: Allowance) -> None:
    """Refuse a system that the allowed sliders cannot make out of the step's own."""
    if type(system) is not type(written):
        raise ValueError(tr("This step of the sheet does not allow another system."))
    changed = {}
    for name, value in system.values.items():
        own = written.values[name]
        # An automatic value only follows the others. Fixing it at its present value is a change, too.
        if not (isinstance(value, Auto) and isinstance(own, Auto)) and (value != own or type(value) is not type(own)):
            changed[name] = value
    check_values(changed, system, allowed)


def with_allowed_plots(view: ViewSettings, allowed: Allowance, preferred: tuple[str, ...] = ()) -> ViewSettings:
    """Fill each pane with an allowed plot, one of the `preferred` if it can be. A pane that gets none is left out."""
    if set(view.shown_plots) <= set(allowed.plots):
        return view
    ordered = dict.fromkeys(name for name in (*preferred, *allowed.plots) if name in allowed.plots)
    spare = [name for name in ordered if name not in view.shown_plots]
    chosen = [name if name in allowed.plots else spare.pop(0) if spare else "" for name in view.shown_plots]
    shown = [name for name in chosen if name]
    first, second = (*shown, *view.plots[len(shown) :])
    return replace(view, plots=(first, second), layout=LAYOUT_WITH[len(shown)])


def check_view(setup: Setup, lesson: Lesson, allowed: Allowance) -> None:
    """Refuse a view that shows more than is allowed."""
    scene, view, own = scene_of(type(setup.system)), setup.view, lesson.setup
    for name in scene.shown_readouts(setup):
        if name not in allowed.readouts:
            raise not_shown(scene.readouts[name].label or name)
    for name in view.shown_plots:
        if name not in allowed.plots:
            raise not_shown(scene.plots[name].title)
    for name in sorted(view.layers):
        if name not in allowed.layers:
            raise not_shown(scene.layers[name].label)
    if view.derivation and view.derivation not in derivation_steps(lesson):
        raise ValueError(tr("This step of the sheet does not show that part of the derivation."))
    as_written = Setup(own.system, replace(own.view, layers=view.layers, plots=view.plots, layout=view.layout))
    if "compare" not in allowed.tabs and changed_comparisons(as_written, setup):
        raise ValueError(NO_COMPARING)
    # A twin, a cloud and a bifurcation diagram all run the system with other values of one parameter.
    usual = varied_parameters(scene, own)
    for use, name in varied_parameters(scene, setup).items():
        is_in_use = use in view.layers or use in view.shown_plots
        if is_in_use and name not in (usual[use], PATCH):
            check_slider(name, setup.system, allowed)


def kept_by_step(lesson: Lesson) -> System | None:
    """Return the system whose run the step itself keeps, if it keeps one."""
    return lesson.steps[lesson.number - 1].setup.system if lesson.step.keep and lesson.number else None


def check_kept(kept: System, lesson: Lesson, allowed: Allowance) -> None:
    """Refuse a kept run that is neither the step's own, nor one that the student could have run and kept."""
    if kept is kept_by_step(lesson):
        return
    if "compare" not in allowed.tabs:
        raise ValueError(tr("This step of the sheet does not allow a run to be kept."))
    check_system(kept, lesson.setup.system, allowed)
