"""A SCORM package in a course site, which is scorm-again on a local server. No real site has been tried."""

import json
import os
import random
import re
import string
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from answering import work_in
from homework import THROW, G, speed_of, throw
from lectern import NO_PIXELS
from playwright.sync_api import expect
from published import need_runtime

from scenes.cli import main

pytestmark = pytest.mark.long
SCORM_AGAIN = Path(__file__).parents[2] / ".ci/node_modules/scorm-again/dist/scorm12.min.js"
NAME = "Doe, Sam"
LAUNCH = """<!doctype html><body style="margin: 0"><script id="record" type="application/json">{record}</script>
<script src="/scorm12.js"></script><script src="/site.js"></script>
<iframe src="/player" style="border: 0; width: 100vw; height: 99vh"></iframe>"""
PLAYER = '<body style="margin: 0"><iframe src="/index.html" style="border: 0; width: 100%; height: 100%"></iframe>'


class Site(ThreadingHTTPServer):
    """Serves one package, and keeps each student's record, by the id that is the address's query."""

    def __init__(self, page):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.records, self.is_saving, self.mode = f"http://127.0.0.1:{self.server_port}", {}, True, "normal"
        self.files = {
            "/index.html": page,
            "/player": PLAYER.encode(),
            "/scorm12.js": SCORM_AGAIN.read_bytes(),
            "/site.js": Path(__file__).with_name("course_site.js").read_bytes(),
        }

    def launch(self, student):
        kept = self.records.get(student, {})
        core = {key: value for key, value in kept.get("core", {}).items() if key not in ("exit", "session_time")}
        core |= {"student_id": student, "student_name": NAME, "lesson_mode": self.mode, "credit": "credit"}
        return LAUNCH.format(record=json.dumps({"cmi": {**kept, "core": core}}).replace("<", "\\u003c")).encode()


class Handler(BaseHTTPRequestHandler):
    def reply(self, body, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        address = urlsplit(self.path)
        body = self.server.launch(address.query) if address.path == "/" else self.server.files.get(address.path, b"")
        self.reply(body, "text/javascript" if address.path.endswith(".js") else "text/html; charset=utf-8")

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.is_saving:
            self.server.records[urlsplit(self.path).query] = sent["cmi"]
        result = {"result": "true", "errorCode": 0} if self.server.is_saving else {"result": "false", "errorCode": 101}
        self.reply(json.dumps(result).encode(), "application/json")

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, *flags):
    if not SCORM_AGAIN.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("scorm-again is missing; .ci/lint installs it")
    need_runtime()
    (folder / "throw.toml").write_text(THROW, "utf-8")
    assert main(["publish", str(folder / "throw.toml"), "--scorm", *flags, "--out", str(folder / "throw.zip")]) == 0
    with zipfile.ZipFile(folder / "throw.zip") as archive, Site(archive.read("index.html")) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("practice")) as site:
        yield site


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("homework"), "--homework") as site:
        yield site


@pytest.fixture
def computer(browser):
    """One tab of one browser, which several students may use in turn."""
    with browser.new_context(viewport={"width": 1280, "height": 720}, device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
        assert errors == []


class Visit:
    def __init__(self, page, site, student):
        self.page, self.sheet = page, page.frame_locator("iframe").frame_locator("iframe")
        page.goto(f"{site.url}/?{student}")
        expect(self.sheet.locator("#step-list button")).to_have_count(4, timeout=120_000)

    def __getitem__(self, selector):
        return self.sheet.locator(selector)

    def go(self, number):
        self["#step-list button"].nth(number - 1).click()
        expect(self["#lesson-place"]).to_have_text(f"Step {number} of 4")

    def press(self, name):
        self[f"[data-name={name}] button"].click()

    def write(self, text):
        self.go(4)
        self["#text-answer"].fill(text)
        expect(self["#step-list button"].nth(3)).to_have_accessible_name("Step 4, answered")

    def leave(self, may_fail=()):
        """Close the package as a site's player does, and return the calls that it made. None may have failed."""
        self.page.evaluate("document.querySelector('iframe').src = 'about:blank'")
        self.page.wait_for_function("calls.at(-1).name === 'Finish'")
        calls = self.page.evaluate("calls")
        assert [call for call in calls if call["error"] != "0" and call["name"] not in may_fail] == []
        assert [call["name"] for call in calls if call["name"] in ("Initialize", "Finish")] == ["Initialize", "Finish"]
        self.page.wait_for_timeout(300)  # The site sends its last record as a beacon.
        return calls


def given(calls, element):
    return [call["values"][1] for call in calls if call["name"] == "SetValue" and call["values"][0] == element]


def test_a_sheet_is_answered_resumed_scored_and_reviewed(computer, practice):
    visit = Visit(computer, practice, "s1")
    expect(visit["[data-name=student] button"]).to_have_text("Doe, Sam (s1)")
    visit.sheet.get_by_role("button", name="A Up").click()
    visit.go(2)
    distance = speed_of(throw(), "Doe, Sam (s1)") ** 2 / G
    visit["#number-answer"].fill(f"{100 * distance:.0f} cm")
    visit.press("check")
    expect(visit["#verdict"]).to_contain_text("Right")
    calls = visit.leave()
    core = practice.records["s1"]["core"]
    assert (core["lesson_status"], core["lesson_location"], core["exit"]) == ("incomplete", "2", "suspend")
    assert core["score"] == {"raw": "50", "min": "0", "max": "100"}  # These are 2 of the 4 marks that can be checked.
    assert re.fullmatch(r"\d\d:\d\d:\d\d", given(calls, "cmi.core.session_time")[-1])

    computer.evaluate("localStorage.clear()")  # The student goes on at another computer.
    visit = Visit(computer, practice, "s1")
    expect(visit["#number-answer"]).to_have_value(f"{100 * distance:.0f} cm")
    visit.go(3)
    visit.press("use-set-up")
    visit.press("check")
    visit.write("Because\n<b>é</b> " + "λ" * 300)
    visit.press("hand-in")
    expect(visit["#hand-in-next"]).to_contain_text("The course site gets your score.")
    for button in ("#change-name", "#ask-afresh"):
        expect(visit[button]).to_be_hidden()
    visit.leave()
    record = practice.records["s1"]
    assert record["core"]["lesson_status"] == "completed"
    choice, number, goal, text = record["interactions"].values()
    assert [(one["id"], one["type"], one["result"]) for one in (choice, number, goal, text)] == [
        ("step_1", "choice", "wrong"),
        ("step_2", "numeric", "correct"),
        ("step_3", "performance", "wrong"),
        ("step_4", "fill-in", "neutral"),
    ]
    assert (choice["student_response"], goal["student_response"]) == ("a", "alpha = 45°")
    assert float(number["student_response"]) == pytest.approx(distance, abs=0.01)
    assert text["student_response"].startswith("Because <b>é</b> λ") and len(text["student_response"]) <= 255

    practice.mode = "review"
    visit = Visit(computer, practice, "s1")
    practice.mode = "normal"
    expect(visit["#site-notice"]).to_contain_text("This is a review.")
    expect(visit["#text-answer"]).to_have_value(re.compile("^Because"))
    expect(visit["#text-answer"]).not_to_be_editable()
    assert {call["name"] for call in visit.leave()} == {"Initialize", "GetValue", "Finish"}


def test_homework_on_a_shared_computer_with_a_site_that_fails(computer, homework):
    essay = "".join(random.Random(1).choices(string.ascii_letters + "".join(map(chr, range(0x4E00, 0x9000))), k=2000))
    visit = Visit(computer, homework, "s1")
    expect(visit["#site-hand-in"]).to_have_text("You must still hand in your file.")
    visit.sheet.get_by_role("button", name="B Down").click()
    visit.write(essay)
    expect(visit["#site-length"]).to_contain_text("Only this device has them.")
    calls = visit.leave()
    assert 4000 < max(map(len, given(calls, "cmi.suspend_data"))) <= 4096
    assert given(calls, "cmi.core.score.raw") == []

    visit = Visit(computer, homework, "s2")
    expect(visit["#lesson-place"]).to_have_text("Step 1 of 4")
    expect(visit["#step-list button.answered"]).to_have_count(0)
    homework.is_saving = False
    visit.write("Mine.")
    expect(visit["#site-notice"]).to_contain_text("has not saved your latest answers")
    visit.leave(may_fail=("Commit", "Finish"))
    homework.is_saving = True
    visit = Visit(computer, homework, "s2")
    visit.go(4)
    expect(visit["#text-answer"]).to_have_value("Mine.")
    expect(visit["#site-notice"]).to_be_hidden()
    visit.leave()

    visit = Visit(computer, homework, "s1")
    visit.press("hand-in")
    with computer.expect_download() as download:
        visit["#save-hand-in"].click()
    work = work_in(download.value.path().read_text("utf-8"))
    assert (work.student, work.responses[0].text, work.responses[3].text) == ("Doe, Sam (s1)", "B", essay)


def test_a_student_who_leaves_while_python_starts_loses_nothing(computer, homework):
    homework.records["s3"] = {"suspend_data": "earlier", "core": {"lesson_status": "completed"}}
    computer.goto(f"{homework.url}/?s3")
    computer.wait_for_function("calls.some(({ name }) => name === 'SetValue')")
    computer.evaluate("document.querySelector('iframe').src = 'about:blank'")
    computer.wait_for_function("calls.at(-1).name === 'Finish'")
    calls = computer.evaluate("calls")
    assert given(calls, "cmi.core.exit") == ["suspend"]
    assert given(calls, "cmi.suspend_data") == given(calls, "cmi.core.lesson_status") == []


def test_a_window_that_the_site_has_opened_finds_it(computer, homework):
    homework.files["/player"], player = b"", homework.files["/player"]
    computer.goto(f"{homework.url}/?s4")
    homework.files["/player"] = player
    with computer.expect_popup() as popup:
        computer.evaluate("void open('/index.html')")
    expect(popup.value.locator("[data-name=student] button")).to_have_text("Doe, Sam (s4)", timeout=120_000)


def test_without_a_site_the_page_says_so_and_asks_for_a_name(computer, homework):
    computer.goto(f"{homework.url}/index.html")
    expect(computer.locator("#naming")).to_be_visible(timeout=120_000)
    expect(computer.locator("#naming")).to_contain_text("No course site was found")
