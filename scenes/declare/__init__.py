"""The classes and helpers with which a scene is declared."""

from scenes.declare.picture.drawing import Drawing, Grip
from scenes.declare.picture.pen import ORIGIN, UP, Pen, Placing
from scenes.declare.picture.trails import Trail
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
    "Placing",
    "Plot",
    "Quantity",
    "RotatingFrame",
    "Scene",
    "Shortcut",
    "Trail",
    "column",
]
