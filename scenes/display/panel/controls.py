"""The controls that all systems share."""

from dataclasses import replace
from functools import partial

from physics.analysis.theory import formulas, launches
from physics.model.units import read_value
from scenes.declare.text.wording import title
from scenes.declare.view import CAMERA_NUMBERS, LAYOUTS, PANELS, VIEW_NUMBERS
from scenes.display.panel.form import Form
from scenes.display.panel.menus import menus
from scenes.display.panel.numbers import number
from scenes.display.panel.sliders import Track
from scenes.files.scenarios.keys import view_number
from scenes.session.experiment import Experiment
from scenes.session.room import Room
from scenes.session.session import Session

THEMES = {"dark": "Dark theme", "light": "Light theme"}
TEXT_SIZES = {"1.0": "Normal text", "1.15": "Large text", "1.3": "Larger text", "1.5": "Largest text"}


def timeline(form: Form, experiment: Experiment) -> None:
    """The time slider, apart from the rest because it alone moves by itself."""
    playback, row = experiment.playback, form.row("timeline", "Time", "inline")
    form.slider(row, "time", "Time", lambda: Track(0, playback.furthest), lambda: playback.wanted, playback.seek)


def shared(form: Form, session: Session) -> None:
    menus(form, session)
    undo = form.button("undoing", "undo", "Undo", session.history.undo, "Undo the last restart")
    form.show_while(undo, lambda: session.history)
    _transport(form, session)
    for name in PANELS:
        _tab(form, session, name)
    _camera(form, session.experiment)
    _keeping(form, session.experiment)
    _display(form, session.room)
    _detail(form, session)
    teacher = session.teacher
    form.button("lesson-buttons", "lesson-back", "‹", partial(teacher.click, -1), "Back in the lesson")
    form.button("lesson-buttons", "lesson-next", "›", partial(teacher.click, 1), "On in the lesson")
    form.button("lesson-buttons", "lesson-close", "×", teacher.leave, "Leave the lesson")
    if typed := session.experiment.typed:
        _derivation(form, session.experiment, session.board.can_write(typed))


def _derivation(form: Form, experiment: Experiment, is_offered: bool) -> None:
    def label() -> str:
        return "Hide the derivation" if experiment.view.derivation else "Show the derivation"

    form.show_while(
        form.button("deriving-buttons", "derivation", label, experiment.toggle_derivation),
        lambda: is_offered and experiment.scene.derivation,
    )
    form.button("derivation-buttons", "derivation-back", "‹", partial(experiment.next_in_derivation, -1), "Step back")
    form.button("derivation-buttons", "derivation-next", "›", partial(experiment.next_in_derivation, 1), "Next step")
    form.button("derivation-buttons", "derivation-close", "×", experiment.toggle_derivation, "Hide the derivation")


def _transport(form: Form, session: Session) -> None:
    experiment = session.experiment
    form.button("transport", "run", lambda: "Pause" if experiment.playback.running else "Run", session.teacher.toggle)
    form.button("transport", "step-back", "Back", partial(experiment.step, -1), "Step back")
    form.button("transport", "step", "Step", partial(experiment.step, 1))
    form.button("transport", "reset", "Reset", experiment.reset)
    speed = replace(VIEW_NUMBERS["speed"], unit="×")
    number(
        form,
        "speed",
        "speed",
        speed,
        read=lambda: experiment.view.speed,
        write=lambda value: experiment.look(speed=value),
        track=lambda: Track(*speed.slider, log=True, endless=True),
        parse=partial(view_number, "speed"),
    )


def open_panel(session: Session) -> str:
    """A system without theory has no Theory tab, and there is no Edit tab until something is typed."""
    return session.room.panel if _has_panel(session, session.room.panel) else "main"


def _has_panel(session: Session, name: str) -> bool:
    system = session.experiment.system
    if name == "edit":
        return session.editor.drafts.text is not None and not session.handout
    return name != "theory" or bool(formulas(system) or launches(system))


def _tab(form: Form, session: Session, name: str) -> None:
    show = session.editor.show_text if name == "edit" else partial(session.room.show_panel, name)
    slot = form.button("tabs", f"tab-{name}", title(name), show)
    form.watch(lambda: form.page.set(slot, "className", "button current" if open_panel(session) == name else "button"))
    form.show_while(slot, lambda: _has_panel(session, name))
    form.show_while(f"panel-{name}", lambda: open_panel(session) == name)


def point_camera(experiment: Experiment, name: str) -> None:
    experiment.look(camera=experiment.scene.cameras[name])


def _camera(form: Form, experiment: Experiment) -> None:
    for name in experiment.scene.cameras:
        point = partial(point_camera, experiment, name)
        form.button("cameras", f"camera-{name}", title(name), point, f"{title(name)} view")
    number(
        form,
        "zoom",
        "zoom",
        replace(CAMERA_NUMBERS["zoom"], unit="×"),
        read=lambda: experiment.view.camera.zoom,
        write=lambda zoom: experiment.look(camera=experiment.view.camera._replace(zoom=zoom)),
        parse=lambda text: read_value("zoom", text.rstrip("xX× "), CAMERA_NUMBERS["zoom"]),
    )


def _keeping(form: Form, experiment: Experiment) -> None:
    form.button("keeping", "keep", "Keep this run", experiment.keep)
    clear = form.button("keeping", "clear", "Clear", partial(setattr, experiment, "kept", None))
    form.show_while(clear, lambda: experiment.kept)
    form.show_while("twinning", lambda: experiment.scene.twin)


def _display(form: Form, room: Room) -> None:
    def resize(size: str) -> None:
        room.text_size = float(size)

    form.menu("display", "theme", "Theme", THEMES, lambda: room.theme, partial(setattr, room, "theme"))
    form.menu("display", "text-size", "Text size", TEXT_SIZES, lambda: str(room.text_size), resize)


def _detail(form: Form, session: Session) -> None:
    """How much is on the screen."""
    experiment, room = session.experiment, session.room

    def lay_out(name: str) -> None:
        experiment.look(layout=name, derivation="")

    def has_more() -> bool:
        return len(experiment.scene.shown_readouts(experiment.setup)) < len(experiment.scene.readouts)

    form.menu("layouts", "layout", "Layout", LAYOUTS, lambda: experiment.view.layout, lay_out)
    flip = partial(room.flip, "all_readouts")
    more = form.button("more-readouts", "all-readouts", lambda: "Show fewer" if room.all_readouts else "Show all", flip)
    form.show_while(more, has_more)
    form.tick("detail", "all-digits", "All digits", lambda: room.all_digits, partial(setattr, room, "all_digits"))
    rest = form.button("detail", "all-formulas", "All formulas", partial(room.flip, "all_formulas"))
    form.show_while(rest, lambda: session.teacher.formulas)
