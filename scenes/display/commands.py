"""The commands that come from keys, the gamepad, the pointer and the page's own buttons."""

import math
from functools import partial
from typing import Any

from physics.analysis.theory import formulas
from physics.model import Array
from physics.model.doubts import doubt
from physics.model.parameters import Parameter
from physics.translation import BETWEEN_NUMBERS, joined, tr, translated
from scenes.declare import Camera
from scenes.declare.text.wording import setting
from scenes.declare.view import CAMERA_NUMBERS, TOOLS
from scenes.display.document import Document
from scenes.display.language import choose_language, offered_languages
from scenes.display.outbox import Outbox
from scenes.display.panel.controls import point_camera
from scenes.display.panel.form import Action
from scenes.display.panel.offer import offer_of
from scenes.display.stage.painter import from_view
from scenes.display.upload import TOO_LARGE, Upload
from scenes.session import downloads, opening, pointing
from scenes.session.save import save
from scenes.session.session import Session

MAX_FILE_NAME = 80  # characters
MOST_DRAGGED = 3  # values that are read out; dragging a chain changes one for each link
BROWSER_PROBLEMS = {  # the message for each problem that the page can report
    "no-video": tr("This browser cannot record video. Chrome, Edge and Firefox can."),
    "no-picture": tr("This browser cannot take a picture of the page. Chrome, Edge and Firefox can."),
    "empty-video": tr("The video was too short to hold a picture, so nothing was saved."),
    "file-too-large": TOO_LARGE,
    "many-files": tr("Nothing was opened. Drop one file at a time."),
}
WITH_ANSWERS = tr("The page holds the answers. To leave them out, use the command `precess publish --homework`.")
WITHOUT_SETTINGS = tr("The page holds the lesson as it was written. To publish these settings, leave the lesson first.")
WITHOUT_DATA = tr("The page holds the lesson as it was written. To publish these data, leave the lesson first.")


def _is_line_of_sight(eye: Array, ray: Array) -> bool:
    """Whether the eye is at a finite place and the ray is a unit vector."""
    return math.isfinite(eye.sum()) and abs(math.hypot(*ray) - 1) < 1e-3


def _two_numbers(numbers: Any) -> tuple[float, float]:
    """A pair of numbers from the page, checked as any parameter's value would be."""
    first, second = (float(Parameter("").checked("", number)) for number in numbers)
    return first, second


class Commands:
    """Turns one tab's commands into actions on the session."""

    def __init__(self, session: Session, page: Document, outbox: Outbox) -> None:
        self._session = session
        self._experiment = session.experiment
        self._page = page
        self._outbox = outbox
        self._upload = Upload()

    def action(self, name: str, value: Any) -> Action | None:
        """The action for a command, or None if there is nothing to do. A malformed command raises an error at once."""
        takes_value = {
            "camera": self._camera,
            "drag": self._drag,
            "point": self._point,
            "pick": self._pick,
            "zoom": self._zoom,
            "stretch": self._stretch,
            "go-to": self._go_to,
            "file-part": self._file_part,
            "open": self._open,
            "paste": self._paste,
            "open-hand-in": self._open_hand_in,
            "card": self._card,
            "view": self._view,
            "tool": self._tool,
            "draft": self._draft,
            "recover-draft": self._recover_draft,
            "bring-back": self._bring_back,
            "link": self._link,
            "language": self._language,
        }
        if name in takes_value:
            return takes_value[name](value)
        if name in BROWSER_PROBLEMS:
            return partial(doubt, BROWSER_PROBLEMS[name])
        session, experiment, room = self._session, self._experiment, self._session.room
        direction = -1 if value == -1 else 1
        plain: dict[str, Action] = {
            "run": session.teacher.toggle,
            "click": partial(session.turn, direction, is_clicker=True),
            "reset": experiment.reset,
            "keep": experiment.keep,
            "step": partial(experiment.step, direction),
            "speed": partial(experiment.next_speed, direction),
            "real-time": partial(experiment.look, speed=1.0),
            "preset": partial(self._next_preset, direction),
            "undo": session.history.undo,
            "release": session.history.end_gesture,
            "save-scenario": partial(save, session, self._outbox.add),
            "save-data": partial(self._save_data, european=value == "european"),
            "save-lab-figure": self._save_lab_figure,
            "publish": self._publish,
            "theme": lambda: setattr(room, "theme", "light" if room.theme == "dark" else "dark"),
            "bare": self._flip_controls,
            "blank": partial(room.flip, "blank"),
            "readouts": partial(room.flip, "all_readouts"),
            "layout": self._next_layout,
            "derivation": experiment.toggle_derivation,
            "new-system": session.editor.new,
            "apply": session.editor.apply,
            "cancel": session.cancel_reading,
            "cancel-work": experiment.cancel_work,
            "dismiss": lambda: None,  # any action clears the last message
            "quit": lambda: setattr(session, "ended", True),
        }
        return plain[name]

    def _camera(self, numbers: Any) -> Action:
        pairs = zip(Camera._fields, numbers, strict=True)
        camera = Camera(*(float(CAMERA_NUMBERS[name].checked(name, number)) for name, number in pairs))
        self._page.heard("camera", camera)
        return partial(self._experiment.look, camera=camera)

    def _drag(self, pull: Any) -> Action | None:
        """`pull` holds the eye, the direction of the pointer's ray, and the number of the handle that is held."""
        eye, ray = from_view(pull[0]), from_view(pull[1])
        grip = int(pull[2])
        valid = _is_line_of_sight(eye, ray) and not self._experiment.playback.running
        return partial(self._move_grip, eye, ray, grip) if valid else None

    def _move_grip(self, eye: Array, ray: Array, grip: int) -> None:
        """Drag a grip, and tell the page the values that this has changed. The keyboard's crosshair reads them out."""
        before = self._experiment.system.values
        self._session.limits.drag(eye, ray, grip)
        system, hidden = self._experiment.system, self._session.limits.hidden
        changed = [name for name, value in system.values.items() if value != before[name] and name not in hidden]
        if changed:
            settings = [setting(system, name) for name in changed[:MOST_DRAGGED]]
            self._page.tell("dragged", translated(joined(BETWEEN_NUMBERS, settings)))

    def _point(self, sight: Any) -> Action | None:
        """A click along a line of sight. If it hits nothing there is no action, so any message stays on the screen."""
        experiment = self._experiment
        eye, ray = from_view(sight[0]), from_view(sight[1])
        values = _is_line_of_sight(eye, ray) and experiment.motion.drawing.clicked(eye, ray, experiment.view.layers)
        return partial(experiment.set_off, values) if values else None

    def _dot_plot(self, pane: Any) -> str:
        """The name of the plot in a pane if that is a section or a bifurcation diagram, or else an empty string."""
        name = self._experiment.view.plots[pane]
        return name if self._experiment.scene.plots[name].dots else ""

    def _pick(self, click: Any) -> Action | None:
        """`click` holds the number of a pane, and a point on its plot."""
        name, place = self._dot_plot(click[0]), _two_numbers(click[1])
        return partial(pointing.pick, self._experiment, name, place) if name else None

    def _zoom(self, box: Any) -> Action | None:
        """`box` holds the number of a pane, and a range on each axis."""
        name, ranges = self._dot_plot(box[0]), [_two_numbers(box[1]), _two_numbers(box[2])]
        return partial(pointing.zoom, self._experiment, name, ranges) if name else None

    def _link(self, fragment: Any) -> Action | None:
        return partial(self._session.follow, fragment) if isinstance(fragment, str) else None

    def _language(self, code: Any) -> Action | None:
        room = self._session.room
        return partial(choose_language, room, code) if code in offered_languages(room) else None

    def _draft(self, text: Any) -> Action | None:
        if not isinstance(text, str):
            return None
        self._page.heard("draft", text)
        return partial(self._session.editor.drafts.edit, text)

    def _recover_draft(self, text: Any) -> Action | None:
        return partial(self._session.editor.drafts.recover, text) if isinstance(text, str) else None

    def _bring_back(self, index: Any) -> Action:
        return partial(self._session.editor.bring_back, self._session.editor.drafts.set_aside[index])

    def _stretch(self, ends: Any) -> Action | None:
        """`ends` holds two places on the time axis of the lab's graphs."""
        if not self._experiment.shows_lab:
            return None
        from scenes.display.lab.graphs import dragged_times

        return partial(self._session.bench.choices.choose_stretch, *dragged_times(self._experiment, _two_numbers(ends)))

    def _go_to(self, place: Any) -> Action | None:
        """A click on the time axis of the lab's graphs."""
        if not self._experiment.shows_lab:
            return None
        from scenes.display.lab.graphs import time_at

        return partial(self._session.bench.seek, time_at(self._experiment, float(Parameter("").checked("", place))))

    def _file_part(self, part: Any) -> None:
        """`part` holds the byte of the file at which it begins, and its content in base 64."""
        self._upload.add(*part)

    def _open(self, file: Any) -> Action:
        """`file` holds a file's name, its last part in base 64 and, if it had others, the byte at which that begins."""
        name, *last_part = file
        return partial(opening.open_file, self._session, self._upload.finished(*last_part), str(name)[:MAX_FILE_NAME])

    def _paste(self, file: Any) -> Action:
        """As `_open`, for the text on the clipboard."""
        _, *last_part = file
        return partial(opening.paste, self._session, self._upload.finished(*last_part))

    def _open_hand_in(self, file: Any) -> Action:
        """As `_open`, for a file that can only be meant as a hand-in."""
        _, *last_part = file
        return partial(opening.open_hand_in, self._session, self._upload.finished(*last_part))

    def _card(self, name: Any) -> Action | None:
        return partial(setattr, self._session.room, "card", name) if name in formulas(self._experiment.system) else None

    def _view(self, name: Any) -> Action | None:
        return partial(point_camera, self._experiment, name) if name in self._experiment.scene.cameras else None

    def _tool(self, name: Any) -> Action | None:
        return partial(self._session.tools.flip, name) if name in TOOLS else None

    def _flip_controls(self) -> None:
        """Hide or show the controls. A student who types outside a box does so by accident, and loses “Hand in”."""
        session = self._session
        session.room.flip("bare")
        if session.room.bare and session.handout and session.limits.allowance:
            doubt(tr("The controls are hidden. Press H to show them again."))

    def _next_layout(self) -> None:
        layouts = offer_of(self._session).layouts
        if len(layouts) == 1:
            raise ValueError(tr("This step of the sheet has no other layout."))
        self._experiment.next_layout(layouts)

    def _next_preset(self, direction: int) -> None:
        self._session.limits.check_presets()
        self._experiment.next_preset(direction)

    def _save_data(self, european: bool) -> None:
        self._session.limits.check_files()
        self._outbox.add(downloads.data(self._experiment, european))

    def _save_lab_figure(self) -> None:
        """Start drawing the latest fit in the background."""
        session, lab = self._session, self._experiment.lab
        if session.draw_fit and lab and lab.fit and not self._outbox.drawing:
            self._outbox.drawing = downloads.figure(lab.fit, session.draw_fit)
            if not session.bench.is_on_fit:
                doubt(tr("The figure shows the latest fit, without the changes that were made after it."))

    def _publish(self) -> None:
        """Start building a published page in the background, and say what it will leave out."""
        session, lesson = self._session, self._session.teacher.lesson
        if session.publish and not self._outbox.publishing:
            self._outbox.publishing = downloads.page(self._experiment, session.teacher, session.publish)
            if lesson and lesson.scenario.sheet.has_limits:
                doubt(WITH_ANSWERS)
            elif lesson and not session.teacher.step:
                doubt(WITHOUT_SETTINGS)
            elif lesson and self._experiment.lab is not session.teacher.data.as_opened:
                doubt(WITHOUT_DATA)
            elif self._experiment.kept and not lesson:
                doubt(tr("The page holds the present set-up only, without the kept run."))
