"""Gives a sheet the checksum that ties a hand-in to the questions that the student saw.

It covers the words of the questions and all that decides their values. It leaves out the right answers, the tolerances
and the marks, so that a lecturer can correct those and mark again. Hand-ins carry it, so its recipe must never change.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from physics.model.names import spelling, under
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.files.scenarios.steps import LessonStep
from scenes.systems.catalogue import is_ours

_NOT_EQUATIONS = "predictions", "plots", "show", "draw"  # These keys of a [system] table do not change its motion.


def _apparatus(step: LessonStep) -> object:
    kind = step.recipe.kind
    if is_ours(kind):
        return kind.name
    assert issubclass(kind, Typed)
    return {key: value for key, value in describe(kind).table.items() if not spelling(key, _NOT_EQUATIONS)}


def edition(tables: Sequence[Mapping[str, Any]], steps: Sequence[LessonStep]) -> str:
    """Return the checksum of a lesson's steps, which were read from these tables."""
    content = []
    for table, step in zip(tables, steps, strict=True):
        words = " ".join(str(under(table, "question") or "").split()), under(table, "choices")
        asked = step.task and (step.task.ask, step.task.unit.name)
        recipe = step.recipe
        content.append([words, asked, _apparatus(step), recipe.preset, recipe.layers, recipe.launch])
    return f"{zlib.crc32(json.dumps(content, sort_keys=True, default=str).encode()):08x}"
