"""The text of a hand-in, as mail and course sites treat it, and as it may be forged."""

import base64
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenes.files.homework.hand_in import BEGIN, END, HandIn, Response, as_text, blocks_in, packed, unpacked

WORK = HandIn(
    "0a1b2c3d", "Throws", "Zoë 学生", {0: Response("B"), 2: Response("", {"alpha": 0.1}, True)}, 1_800_000_000
)


def block_of(content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return base64.b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize(
    "treat",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("\n", "_x000D_\n"),
        lambda text: "Dear lecturer,\n" + text.replace("\n", "\n> ") + "Thanks",
        lambda text: "<p>" + text.replace("\n", '</p><p dir="ltr">').replace(" ", "&nbsp;").replace("+", "&#43;"),
        lambda text: text.replace("\n", "\\\n"),
        lambda text: text.replace(END, ""),
    ],
)
def test_it_survives_the_way_to_the_lecturer(treat):
    assert list(map(unpacked, blocks_in(treat(as_text(WORK))))) == [WORK]


@given(st.text(max_size=200))
def test_any_answer_comes_back_as_it_was_written(text):
    work = WORK._replace(responses={3: Response(text + BEGIN)}, student=BEGIN)
    assert list(map(unpacked, blocks_in(as_text(work)))) == [work]


def test_damage_never_gives_other_answers():
    block = packed(WORK)
    for index in range(len(block)):
        for damaged in (block[:index], block[:index] + block[index + 1 :], f"{block[:index]}A{block[index + 1 :]}"):
            try:
                assert unpacked(damaged) == WORK
            except ValueError as error:
                assert "damaged" in str(error)


@pytest.mark.parametrize(
    "content",
    [
        [1, "e", "t", "s", {"0": [5, None, False]}, 0],
        [1, "e", "t", "s", {"0": ["x" * 2001, None, False]}, 0],
        [1, "e", "t", "s", {"0": ["", {"alpha": float("nan")}, False]}, 0],
        [1, "e", "t", "s", {"0": ["", {"alpha": 10**400}, False]}, 0],
        [1, "e", "t", "s", {"0": ["", {"alpha": [1]}, False]}, 0],
        [1, "e", "t", "s", {"x": ["", None, False]}, 0],
        [1, "e", "t", "s" * 101, {}, 0],
        [1, "e", "t", "s", {}, 0, {"marks": 10}],
        {"marks": 10},
        b"[" * 100_000,
        b" " * 3_000_000 + b'[1, "e", "t", "s", {}, 0]',
    ],
    ids=lambda content: str(content)[:50],
)
def test_a_forged_one_is_refused(content):
    with pytest.raises(ValueError, match="damaged"):
        unpacked(block_of(content))


def test_a_newer_one_asks_for_an_update():
    with pytest.raises(ValueError, match="update Precess"):
        unpacked(block_of([2, "anything"]))
