"""Knows the file that a set-up came from, and carries the user's changes over to a new version of that file."""

from typing import NamedTuple

from physics.model import System
from physics.model.doubts import doubt
from physics.model.names import listed
from physics.translation import tr
from scenes.declare.view import Setup, ViewSettings
from scenes.files.scenarios import scenario
from scenes.files.scenarios.carrying import carried_view, with_system, with_those_allowed
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.settings import changes_between


class Origin(NamedTuple):
    """The file that a set-up came from."""

    scenario: Scenario
    step: int = 0  # In a lesson, this is the index of the step that was shown last.

    def written(self) -> Setup:
        """Return the set-up that the text alone gives, without the command's `--set` and `--preset`."""
        found = self.scenario
        if found.steps:
            return found.steps[self.step].setup
        return scenario.reread(found, found.text).setup if found.text else found.setup


def _carried_system(present: System, new: System, names: set[str]) -> System:
    """Give the new system the present values of these parameters, where it still has them in the same unit."""
    sizes = {name: present.values[name] for name in names & new.values.keys() if new.parameter(name).is_size}
    new, _ = with_those_allowed(new, sizes, lambda system, some: system.changed(**some))
    known = new.parameters()
    values = {
        name: value
        for name, value in present.values.items()
        if name in names and name in known and known[name].unit == present.parameter(name).unit
    }
    system, refused = with_those_allowed(new, values, lambda system, some: system.changed(**some))
    if refused:
        doubt(
            tr(
                "The new text does not allow the value that was set for {names}, so the text's own is used.",
                names=listed(refused),
            )
        )
    return system


def carried(present: Setup, old: Setup, new: Setup, onto: Setup) -> Setup:
    """Merge the user's changes into a new version of a file. Where both have changed a setting, the text wins.

    `present` is on the screen. `old` and `new` are what the text gave before and gives now. The changes are applied to
    `onto`, which is `new` with any values from the command.
    """
    by_user, by_text = changes_between(old, present), changes_between(old, new)
    by_command = changes_between(new, onto)
    names = (by_user.parameters.keys() | by_command.parameters.keys()) - by_text.parameters.keys()
    view = {key: value for key, value in by_user.view.items() if key not in by_text.view}
    for name, setting in ViewSettings.settings().items():
        if setting.reset_by in by_text.view:  # The user's value was in the unit of what the text has now changed.
            view.pop(name, None)
    onto = with_system(onto, _carried_system(present.system, onto.system, names))
    return Setup(onto.system, carried_view(present.view, old.view, onto, view))
