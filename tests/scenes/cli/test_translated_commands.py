"""`--language` changes what a person reads, and nothing that a program reads."""

import re
from functools import partial
from pathlib import Path

import pseudo_language
import pytest
from viewer import session_of

import run
from physics.model.doubts import doubt
from physics.translation import translated, using
from scenes.cli import main
from scenes.files.homework.hand_in import HandIn, Response, as_text
from scenes.files.scenarios import scenario
from scenes.hosts import launch
from scenes.languages import catalogues
from scenes.session.limits import NO_TAB, NO_WAY_OUT
from scenes.systems.catalogue import sheets

GERMAN = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\nLanguage: de\n"

msgid "usage:"
msgstr "Aufruf:"

msgid "write the motion as CSV"
msgstr "100 % der Bewegung als CSV"

msgid "the following arguments are required: {names}"
msgstr "zu 100 % nötig: {names}"
"""


@pytest.fixture
def german(precess):
    Path("de.po").write_text(GERMAN, "utf-8")


@pytest.fixture
def said(precess, capsys, monkeypatch):
    """Runs a command in the pseudo-language, and returns its output and its messages."""
    language = pseudo_language.language()
    monkeypatch.setattr(catalogues, "read", lambda path: language)

    def call(line):
        main([*line.split(), "--language", "pseudo.po"])
        return capsys.readouterr()

    return call


def english_in(text):
    """The words that are outside the pseudo-language's brackets."""
    while text != (text := re.sub("⟦[^⟦⟧]*⟧", " ", text)):
        pass
    return set(re.findall(r"[A-Za-z_]{3,}\w*", text)) - {"precess"}


@pytest.mark.parametrize("line", ["--language de.po run", "run --language=de.po"])
def test_the_flag_may_stand_anywhere_and_lasts_for_one_command(german, capsys, line):
    assert main(line.split()) == 2 and "zu 100 % nötig: SYSTEM_OR_FILE" in capsys.readouterr().err
    assert main(["run"]) == 2 and "the following arguments are required" in capsys.readouterr().err
    assert run.subcommand(line.split()) == "run"


def test_the_help_follows_the_language(german, capsys):
    with pytest.raises(SystemExit):
        main(["--help", "--language", "de.po"])
    text = capsys.readouterr().out
    assert text.startswith("Aufruf: precess") and "100 % der Bewegung als CSV" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--language xx", "no language 'xx'; choose from en"),
        ("list --language", "expected one"),
        ("list --lang en", "--lang"),
    ],
)
def test_a_bad_language_is_refused(capsys, line, message):
    assert main(line.split()) == 2 and message in capsys.readouterr().err


def test_the_flag_fixes_the_language_of_a_served_page(german, precess, monkeypatch):
    rooms = []
    monkeypatch.setattr(launch, "launch", lambda session, *_: rooms.append(session.room))
    for line in ("--language de.po", "disk --language en", "disk"):
        precess(line)
    assert [(room.language.code, room.follows_browser) for room in rooms] == [
        ("de", False),
        ("en", False),
        ("en", True),
    ]


@pytest.mark.long
def test_files_and_data_are_the_same_in_any_language(said, capsys):
    edition = scenario.load(sheets()["planet-sheet"]).sheet.edition
    Path("sam.txt").write_text(as_text(HandIn(edition, "Planet", "Sam", {0: Response("2.5 s")})), "utf-8")
    fit = "fit simple-pendulum run.csv --match theta=theta --free l --json"
    lines = [
        "run simple-pendulum --duration 2 --dt 0.05 --out run.csv",
        *("data run.csv", "theory disk --json", "theory hoop --json", "sweep top --vary spin=100:200:2"),
        *("lyapunov pendulum --duration 5 --json", "section pendulum --duration 3"),
        *(f"{fit} --out fit.csv", f"{fit} --out fitted.toml"),
    ]
    marking = "mark planet-sheet sam.txt --out marks.csv"

    def in_english(line):
        assert main(line.split()) == 0, line
        return capsys.readouterr()

    def results(call):
        printed = [call(line).out for line in lines]
        call(marking)
        written = {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "sam.txt"}
        for name in written:
            Path(name).unlink()
        return printed, written

    printed, written = results(in_english)
    assert all(printed[1:]) and len(written) == 6
    assert results(said) == (printed, written)


@pytest.mark.long
def test_no_english_is_left_but_names(said):
    for line in (
        *("run top --set spin", "run top --set spn=1", "run", "run top --wrong", "top --port x", "top --port 99999"),
        *("run top --duration 0.01 --set spin=1 --set spin=2", "plot top --out a.pdf --compare fast", "fit top"),
        *("publish top --out a.pdf", "mark top-sheet nothing", "open nothing", "section top --when a --every 1"),
    ):
        messages = said(line).err
        assert "⟦" in messages and not english_in(messages), line
    theory = said("theory top").out
    assert english_in(theory.splitlines()[0]) == set() and re.search(r"\d,\d", theory)
    assert not re.search(r"\d\.\d", theory)
    assert english_in(said("lyapunov pendulum --duration 5").out) == {"lyapunov", "uncertainty", "lyapunov_time"}


@pytest.mark.long
def test_a_sessions_messages_follow_a_later_change_of_language():
    session = session_of("top")
    session.attempt(lambda: [doubt(message) for message in (NO_TAB, NO_WAY_OUT)])
    messages = [session.notice]
    session.attempt(partial(session.open_hand_in, "not a hand-in"))
    messages.append(session.error)
    session.fail(ValueError(NO_TAB))
    messages.append(session.error)
    assert messages[0] == f"{NO_TAB}\n{NO_WAY_OUT}"
    with using(pseudo_language.language()):
        notice, refusal, failure = map(translated, messages)
    assert [text.count("⟦") for text in (notice, refusal, failure)] == [2, 2, 2]
    assert not english_in(notice + refusal + failure)
