"""Joins two versions of a student's answers, each of which is keyed by the index of the step."""

from collections.abc import Mapping

from scenes.files.homework.hand_in import Response

Responses = Mapping[int, Response]


def joined(preferred: Responses, other: Responses) -> dict[int, Response]:
    """Return the answers of both. Where both have one, the preferred one is taken, unless only the other is final."""
    both = {**other, **preferred}
    return both | {index: one for index, one in other.items() if one.is_final and not both[index].is_final}


def differing(first: Responses, second: Responses) -> list[int]:
    """Return the steps that both have answered, and differently."""
    shared = sorted(first.keys() & second.keys())
    return [index for index in shared if first[index]._replace(is_final=second[index].is_final) != second[index]]


def merged(base: Responses, ours: Responses, theirs: Responses) -> dict[int, Response]:
    """Merge the changes that two tabs have made to the same answers. A change may be the removal of an answer."""

    def changed_in(version: Responses) -> dict[int, Response]:
        return {index: one for index, one in version.items() if one != base.get(index)}

    untouched = {index: one for index, one in base.items() if ours.get(index) == one == theirs.get(index)}
    return untouched | joined(changed_in(ours), changed_in(theirs))
