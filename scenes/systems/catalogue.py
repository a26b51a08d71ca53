"""Every scene, by its system's name, and the lessons that come with them. The first scene is the one that opens."""

from functools import partial
from pathlib import Path

from physics.course import FILES, SEARCH_WORDS, TOPICS
from physics.model import System
from physics.model.names import choose
from physics.reading import course
from physics.translation import derived, from_file, tr, tr_context
from physics.typed import Typed
from scenes.declare import Scene
from scenes.systems import body, disk, pendulum, tippe, top

EXAMPLE = Path(__file__).with_name("typed") / "examples" / "cart.toml"  # the text that a new system starts from
# The title of each file in that folder, keyed by its stem. A new system can start from any of them.
EXAMPLES = {
    "cart": tr("Points and energies"),
    "constraint": tr("A constraint"),
    "body": tr("A rigid body"),
    "contact": tr("A contact"),
    "event": tr("An event"),
    "hamiltonian": tr("A Hamiltonian"),
    "chain": tr("A chain"),
}
SHEETS = "projectile-sheet", "planet-sheet", "top-sheet"
SCENES: dict[str, Scene] = {}  # the scenes that are written in Python, as opposed to typed


def add(scene: Scene) -> None:
    """Put a scene that is written in Python into the catalogue."""
    if scene.kind.name in FILES or SCENES.setdefault(scene.kind.name, scene) is not scene:
        raise ValueError(f"there is already a system named {scene.kind.name!r}; give yours another name")


def names() -> list[str]:
    return [*SCENES, *FILES]


def named(name: object, what: str = "") -> Scene:
    """The scene of this name. `what` says in an error what kind of name was expected, if not a system's."""
    chosen = choose(what or tr("system"), name, names())
    return SCENES.get(chosen) or scene_of(course.kind(chosen))


def title(name: str) -> str:
    """The title of a scene, which is found without deriving a typed system."""
    return SCENES[name].title if name in SCENES else from_file(course.title(name))


def topics() -> dict[str, list[str]]:
    """The names of the systems under each topic, in the order of a course. Any that a program has added come last."""
    found = {topic: list(own) for topic, own in TOPICS.items()}
    added = [name for name in SCENES if not any(name in own for own in found.values())]
    if added:
        found[tr_context("topic", "Added")] = added
    return found


def search_words(name: str) -> list[str]:
    """The phrases by which the gallery finds a system, apart from its title. No system is derived for them.

    An item may hold several phrases, one to a line. The English ones find a system in every language.
    """
    topic = [topic for topic, own in TOPICS.items() if name in own]
    if name not in SEARCH_WORDS:
        return [name, *topic]
    return [name, *topic, derived(partial(_one_to_a_line, SEARCH_WORDS[name]), SEARCH_WORDS[name])]


def _one_to_a_line(english: str, shown: str) -> str:
    return "\n".join(dict.fromkeys(phrase.strip() for text in (shown, english) for phrase in text.split(",")))


def scene_of(kind: type[System]) -> Scene:
    if not issubclass(kind, Typed):
        return SCENES[kind.name]
    from scenes.systems.typed import typed_scene  # a built-in system need not wait for it

    return typed_scene(kind)


def family_of(kind: type[System]) -> type[System]:
    """The class that stands for this one in the catalogue and in files. It differs if a size such as N was changed."""
    return kind.file_kind if issubclass(kind, Typed) else kind


def is_ours(kind: type[System]) -> bool:
    """Whether a kind of system is in the catalogue, so that its name is enough to find it."""
    return course.has(kind) or not issubclass(kind, Typed)


def lessons() -> dict[str, Path]:
    """The file of each system's lesson, keyed by the system's name."""
    folder = Path(__file__).with_name("lessons")
    paths = {name: FILES.get(name) or folder / f"{name}.toml" for own in topics().values() for name in own}
    return {name: path for name, path in paths.items() if path.exists()}


def sheets() -> dict[str, Path]:
    """The file of each homework sheet that comes with Precess, keyed by its name."""
    return {name: Path(__file__).with_name("sheets") / f"{name}.toml" for name in SHEETS}


for module in (top, disk, pendulum, body, tippe):
    add(module.SCENE)
