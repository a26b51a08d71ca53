"""The controls that all systems share."""

from dataclasses import replace
from functools import partial

from physics.model.values import read_value
from physics.translation import tr, tr_context
from scenes.declare.scene import CAMERA_TITLES
from scenes.declare.text.wording import phrase
from scenes.declare.view import CAMERA_NUMBERS, VIEW_NUMBERS, view_number
from scenes.display.panel.form import Form
from scenes.display.panel.menus import add_menus
from scenes.display.panel.numbers import number_control
from scenes.display.panel.offer import offer_of
from scenes.display.panel.sliders import Track
from scenes.display.panel.tabs import add_tabs
from scenes.display.panel.tool_switches import add_tool_switches
from scenes.session.experiment import Experiment
from scenes.session.room import Room
from scenes.session.session import Session

TIME_DIGITS = 4
THEMES = {"dark": tr("Dark theme"), "light": tr("Light theme")}
TEXT_SIZES = {"1.0": tr("Normal text"), "1.15": tr("Large text"), "1.3": tr("Larger text"), "1.5": tr("Largest text")}


def add_layer_box(form: Form, parent: str, experiment: Experiment, name: str) -> None:
    """Add the tick box that switches one of the scene's layers on and off."""
    layer = experiment.scene.layers[name]
    form.tick_box(
        parent,
        name,
        layer.label,
        read=lambda: name in experiment.view.layers,
        write=partial(experiment.show_layer, name),
        color=layer.color,
    )


def add_timeline(form: Form, experiment: Experiment) -> None:
    """Add the time slider. It has a form of its own, since it is the only control that moves by itself."""
    playback = experiment.playback
    row = form.row("timeline", tr("Time"), "inline")
    form.slider(
        row,
        "time",
        tr("Time"),
        track=lambda: Track(0, playback.furthest),
        read=lambda: playback.wanted,
        write=playback.seek,
        spoken=lambda: phrase(playback.wanted, experiment.motion.units.time, TIME_DIGITS),
    )


def add_shared(form: Form, session: Session) -> None:
    """Add the menus, the tabs, and every other control that does not depend on the system."""
    add_menus(form, session)
    undo = form.button("undoing", "undo", tr("Undo"), session.history.undo, tr("Undo the last restart"))
    form.show_while(undo, lambda: session.history)
    _add_playback(form, session)
    add_tabs(form, session)
    _add_cameras(form, session.experiment)
    add_tool_switches(form, session)
    _add_kept_run(form, session.experiment)
    _add_appearance(form, session.room)
    _add_level_of_detail(form, session)
    teacher = session.teacher
    form.button("lesson-buttons", "lesson-back", "‹", partial(session.turn, -1), tr("Back in the lesson"))
    form.button("lesson-buttons", "lesson-next", "›", partial(session.turn, 1), tr("On in the lesson"))
    close = form.button("lesson-buttons", "lesson-close", "×", teacher.leave, tr("Leave the lesson"))
    form.show_while(close, lambda: not (session.handout and teacher.allowance))
    if typed := session.experiment.typed:
        _add_derivation(form, session, session.board.can_write(typed))


def _add_derivation(form: Form, session: Session, is_offered: bool) -> None:
    """Add the buttons that open a typed system's derivation and step through it."""
    experiment = session.experiment

    def label() -> str:
        return tr("Hide the derivation") if experiment.view.derivation else tr("Show the derivation")

    toggle = form.button("deriving-buttons", "derivation", label, experiment.toggle_derivation)
    form.show_while(toggle, lambda: is_offered and experiment.scene.derivation and session.limits.has_derivation)
    back, on = (partial(experiment.next_in_derivation, direction) for direction in (-1, 1))
    form.button("derivation-buttons", "derivation-back", "‹", back, tr_context("in a derivation", "Step back"))
    form.button("derivation-buttons", "derivation-next", "›", on, tr("Next step"))
    form.button("derivation-buttons", "derivation-close", "×", experiment.toggle_derivation, tr("Hide the derivation"))


def _waits_to_start(session: Session) -> bool:
    """Whether a scene has opened paused, because the viewer prefers reduced motion. A lesson has its own hints."""
    playback = session.experiment.playback
    return session.room.reduces_motion and not (playback.running or playback.wanted or session.teacher.lesson)


def _add_playback(form: Form, session: Session) -> None:
    """Add Run, Back, Step, Reset and the speed."""
    experiment = session.experiment
    # Translators: The buttons of playback stand in one narrow row, so keep their words short.
    run, pause = tr_context("playback", "Run"), tr_context("playback", "Pause")
    back, on = (partial(experiment.step, direction) for direction in (-1, 1))
    form.button("transport", "run", lambda: pause if experiment.playback.running else run, session.teacher.toggle)
    form.button("transport", "step-back", tr_context("playback", "Back"), back, tr_context("playback", "Step back"))
    form.button("transport", "step", tr_context("playback", "Step"), on)
    form.button("transport", "reset", tr_context("playback", "Reset"), experiment.reset)
    form.show_while("waiting-to-start", lambda: _waits_to_start(session))
    speed = replace(VIEW_NUMBERS["speed"], unit="×")
    number_control(
        form,
        "speed",
        "speed",
        speed,
        read=lambda: experiment.view.speed,
        write=lambda value: experiment.look(speed=value),
        track=lambda: Track(*speed.slider, log=True, endless=True),
        parse=partial(view_number, "speed"),
    )


def point_camera(experiment: Experiment, name: str) -> None:
    """Move the camera to one of the scene's named views."""
    experiment.look(camera=experiment.scene.cameras[name])


def _add_cameras(form: Form, experiment: Experiment) -> None:
    """Add a button for each of the scene's named views, and the zoom."""
    form.watch(lambda: form.page.tell("takesClicks", experiment.motion.drawing.takes_clicks(experiment.view.layers)))
    for name in experiment.scene.cameras:
        point = partial(point_camera, experiment, name)
        label, in_full = CAMERA_TITLES[name]
        form.button("cameras", f"camera-{name}", label, point, in_full)
    number_control(
        form,
        "zoom",
        "zoom",
        replace(CAMERA_NUMBERS["zoom"], unit="×"),
        read=lambda: experiment.view.camera.zoom,
        write=lambda zoom: experiment.look(camera=experiment.view.camera._replace(zoom=zoom)),
        parse=lambda text: read_value("zoom", text.rstrip("xX× "), CAMERA_NUMBERS["zoom"], as_shown=True),
    )


def _add_kept_run(form: Form, experiment: Experiment) -> None:
    """Add the buttons that keep a run for comparison, and clear it."""
    form.button("keeping", "keep", tr("Keep this run"), experiment.keep)
    # Translators: This button discards a run or a fit that was kept.
    clear = form.button("keeping", "clear", tr("Clear"), partial(setattr, experiment, "kept", None))
    form.show_while(clear, lambda: experiment.kept)


def _add_appearance(form: Form, room: Room) -> None:
    """Add the menus for the theme and the size of the text."""

    def resize(size: str) -> None:
        room.text_size = float(size)

    form.menu("display", "theme", tr("Theme"), THEMES, lambda: room.theme, partial(setattr, room, "theme"))
    form.menu("display", "text-size", tr("Text size"), TEXT_SIZES, lambda: str(room.text_size), resize)


def _add_level_of_detail(form: Form, session: Session) -> None:
    """Add the controls that choose how much is on the screen."""
    experiment, room = session.experiment, session.room

    def has_more() -> bool:
        return len(experiment.scene.shown_readouts(experiment.setup)) < len(offer_of(session).readouts)

    flip = partial(room.flip, "all_readouts")
    more = form.button(
        "more-readouts", "all-readouts", lambda: tr("Show fewer") if room.all_readouts else tr("Show all"), flip
    )
    form.show_while(more, has_more)
    form.tick_box(
        "detail", "all-digits", tr("All digits"), lambda: room.all_digits, partial(setattr, room, "all_digits")
    )
    rest = form.button("detail", "all-formulas", tr("All formulas"), partial(room.flip, "all_formulas"))
    form.show_while(rest, lambda: session.teacher.formulas and session.limits.has_whole_theory)
