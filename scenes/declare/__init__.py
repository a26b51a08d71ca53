"""The words that a scene is written in."""

from scenes.declare.drawing import Drawing, Grip
from scenes.declare.pen import ORIGIN, UP, Pen
from scenes.declare.plots import Plot
from scenes.declare.quantities import TIME, Quantity, column
from scenes.declare.scene import Layer, RotatingFrame, Scene, Shortcut
from scenes.declare.timing import Durations
from scenes.declare.view import Camera

__all__ = [
    "ORIGIN",
    "TIME",
    "UP",
    "Camera",
    "Drawing",
    "Durations",
    "Grip",
    "Layer",
    "Pen",
    "Plot",
    "Quantity",
    "RotatingFrame",
    "Scene",
    "Shortcut",
    "column",
]
