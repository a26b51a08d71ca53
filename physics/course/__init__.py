"""The typed systems of a standard course. Each is one file here, with its lesson, and is known by that file's name."""

from pathlib import Path

TOPICS = {
    "Oscillations": ("simple-pendulum", "driven-oscillator"),
    "Lagrange": ("hoop", "spring-pendulum", "kapitza"),
    "Orbits": ("orbit",),
    "Rotating frames": ("foucault", "three-body"),
    "Normal modes": ("coupled-pendulums", "wilberforce"),
    "Chaos": ("double-pendulum", "driven-pendulum"),
}
FILES = {name: Path(__file__).with_name(f"{name}.toml") for names in TOPICS.values() for name in names}
LESSON = "\n[[steps]]"  # the lesson is the last part of each file, and begins with this


def without_lesson(text: str) -> str:
    """The text of one of the course's files, up to where its lesson begins."""
    return text.partition(LESSON)[0]
