"""Fits a student's answers into the 4,096 characters that a SCORM 1.2 site keeps from one visit to the next.

If they are too long, the longest texts are cut, and end with a mark. The student's device has the rest.
"""

from bisect import bisect_left

from scenes.files.homework.hand_in import MAX_ANSWER, HandIn, Response, packed

MAX_SUSPEND_DATA = 4096  # characters
CUT = " […]"
SHORTEST = 30  # No text is cut to fewer characters, which leaves any choice and any sensible number whole.


def is_cut(response: Response) -> bool:
    return response.text.endswith(CUT)


def _cut_to(work: HandIn, length: int) -> HandIn:
    responses = {
        index: one._replace(text=one.text[:length] + CUT) if len(one.text) > length + len(CUT) else one
        for index, one in work.responses.items()
    }
    return work._replace(responses=responses)


def _fits(work: HandIn) -> bool:
    return len(packed(work)) <= MAX_SUSPEND_DATA


def fitted(work: HandIn) -> HandIn:
    """Return as much of the work as fits when it is packed."""
    if _fits(work):
        return work
    lengths = range(MAX_ANSWER, SHORTEST, -1)
    place = bisect_left(lengths, True, key=lambda length: _fits(_cut_to(work, length)))
    short = _cut_to(work, lengths[place] if place < len(lengths) else SHORTEST)
    # Only a sheet of very many steps can still be too long. Whole answers are then left out, the cut ones first.
    order = sorted(short.responses, key=lambda index: (is_cut(short.responses[index]), index))
    while not _fits(short):
        order.pop()
        short = short._replace(responses={index: short.responses[index] for index in order})
    return short


def made_whole(work: HandIn, other: HandIn) -> HandIn:
    """Give each answer that was cut its whole text again, if another version of the work has that."""
    responses = dict(work.responses)
    for index, response in work.responses.items():
        whole = other.responses.get(index, Response()).text
        if is_cut(response) and len(whole) > len(response.text) and whole.startswith(response.text.removesuffix(CUT)):
            responses[index] = response._replace(text=whole)
    return work._replace(responses=responses)
