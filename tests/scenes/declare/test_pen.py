"""The pen's marks, as the manual offers them to someone who adds a system."""

import math

import numpy as np
import pytest

from scenes.declare import Pen


class LabelPlaces(Pen):
    size = 1.0

    def __init__(self):
        self.places = {}

    def put(self, key, kind, points=None, **values):
        pass

    def label(self, key, at, *_):
        self.places[key] = list(at)


@pytest.mark.parametrize("vector", [tuple, list, np.array])
def test_a_mark_takes_any_kind_of_vector(vector):
    pen = LabelPlaces()
    origin, right, up = map(vector, ((0, 0, 0), (2, 0, 0), (0, 0, 1)))
    pen.dimension("length", "x", origin, right, up, "sky")
    pen.angle("corner", "θ", origin, right, up, math.sqrt(2), "sky")
    assert pen.places == {"length": [1, 0, 1], "corner": pytest.approx([1, 0, 1])}
