"""A small sheet whose answers have closed forms, and students who answer it."""

import math

from scenes.files.homework.hand_in import HandIn, Response, as_text
from scenes.files.scenarios import scenario

THROW = """
format = 2
title = "Throws"
system = "projectile"
preset = "no-air"

[vary]
v0 = ["20 m/s", "30 m/s"]

[[steps]]
question = "Which way is down?"
choices = ["Up", "Down", "Neither"]
correct = "B"
answer = "A secret explanation."
notes = "A secret note."

[[steps]]
question = "How far does it go at {v0} and {alpha}?"
ask = "number"
correct = "v0^2 sin(2 alpha) / g"  # a secret comment
marks = 2

[[steps]]
question = "Make it land 30 m away."
goal = "x at lands = 30 m"
tolerance = "0.5 m"
allow.sliders = ["alpha"]

[[steps]]
question = "Why?"
ask = "text"
marks = 3
"""
G = 9.81


def throw():
    return scenario.loads(THROW, "throw.toml")


def speed_of(found, student):
    return scenario.for_student(found, student).steps[1].setup.system.values["v0"]


def right_responses(found, student):
    """The answers of a student who knows the range of a throw."""
    speed = speed_of(found, student)
    angle = math.asin(30 * G / speed**2) / 2
    return {0: Response("B"), 1: Response(f"{speed**2 / G:.4g} m"), 2: Response(values={"alpha": angle})}


def hand_in(found, student, responses, saved=1_800_000_000):
    return as_text(HandIn(found.sheet.edition, found.title, student, responses, saved))
