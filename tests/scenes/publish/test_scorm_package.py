"""The SCORM package's files, and what a page makes of a course site's record, without a browser."""

import io
import random
import re
import zipfile
from xml.etree import ElementTree

import pytest
from answering import page

from scenes.files.homework.hand_in import HandIn, Response, packed, unpacked
from scenes.files.homework.suspend_data import fitted, made_whole
from scenes.hosts.assets import assets
from scenes.publish.scorm import package
from scenes.session.homework.course_site import site_name

PACKAGING = "{http://www.imsproject.org/xsd/imscp_rootv1p1p2}"
ADL = "{http://www.adlnet.org/xsd/adlcp_rootv1p2}"


def noise(seed, length=2000):
    """A text that hardly compresses."""
    return "".join(map(chr, random.Random(seed).choices(range(0x4E00, 0x9000), k=length)))


def in_site(is_homework=False, **fields):
    site = {"id": "s1", "name": "Doe, Sam", "mode": "normal", "location": "", "suspendData": "", "onDevice": ""}
    return page(is_homework=is_homework, stored={"site": site | {"wasRefused": False} | fields})


def test_the_manifest_names_one_sco_and_keeps_the_title_as_text():
    html = assets()["published/frame.html"].decode()
    data = package('Q&A <1> "x"\x00\ud800 ' + "y" * 300, html)
    archive = zipfile.ZipFile(io.BytesIO(data))
    root = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    (item,), (resource,) = root.iter(f"{PACKAGING}item"), root.iter(f"{PACKAGING}resource")
    assert (resource.get(f"{ADL}scormtype"), resource.get("identifier")) == ("sco", item.get("identifierref"))
    assert archive.namelist() == ["imsmanifest.xml", resource.get("href")]
    assert item.findtext(f"{PACKAGING}title") == ('Q&A <1> "x" ' + "y" * 300)[:200]
    assert root.findtext(f".//{PACKAGING}schemaversion") == "1.2"
    assert re.search(r'<body class="[^"]*\bscorm\b', archive.read("index.html").decode())
    assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_students_of_one_name_differ_however_long_it_is():
    names = {site_name("n" * 255, identity) for identity in ("1", "2", "x" * 254 + "1", "x" * 254 + "2")}
    assert len(names) == 4 and max(map(len, names)) == 100


@pytest.mark.parametrize("essays", [1, 12, 190])
def test_long_texts_are_cut_and_all_else_resumes(essays):
    short = {0: Response("B", is_final=True), 1: Response("12.5 m/s"), 2: Response(values={"alpha": 0.123456789})}
    work = HandIn(
        "e", "Title", "Sam", short | {3 + n: Response(noise(n, 2000 // essays + 50)[:2000]) for n in range(essays)}
    )
    block = packed(fitted(work))
    resumed = unpacked(block)
    assert len(packed(work)) > 4096 >= len(block) > 3800
    assert {index: resumed.responses[index] for index in short} == short
    whole = made_whole(resumed, work).responses
    assert whole == {index: work.responses[index] for index in resumed.responses}


def test_only_a_checked_answer_is_scored_or_given_a_result():
    student = in_site()
    speed = student.experiment.system.values["v0"]
    student.write(1, f"{speed**2 / 9.81:.4g}")
    report = student.state["siteReport"]
    assert report["score"] is None and report["interactions"][0]["fields"]["result"] == "neutral"
    student.press("check")
    report = student.state["siteReport"]
    assert report["score"] == "50" and report["interactions"][0]["fields"]["result"] == "correct"


@pytest.mark.parametrize(("typed", "reported"), [("2e-7 m", ["0.0000002"]), ("1e300", []), ("far", [])])
def test_a_number_is_reported_as_a_plain_decimal_or_not_at_all(typed, reported):
    student = in_site(is_homework=True)
    student.write(1, typed)
    assert [one["fields"]["student_response"] for one in student.state["siteReport"]["interactions"]] == reported


def test_the_values_stay_if_the_site_changes_the_name():
    first = in_site()
    first.write(3, "Because.")
    second = in_site(name="Roe, Sam", suspendData=first.state["siteReport"]["suspendData"], location="4")
    assert second.step == 3 and second.responses == first.responses
    assert second.experiment.system == first.experiment.system != in_site(id="s2").experiment.system


def test_a_new_attempt_does_not_take_the_devices_answers():
    first = in_site()
    first.tap("A")
    copy = first.state["homework"]["present"]["packed"]
    assert in_site(onDevice=copy).responses == {}
    assert in_site(onDevice=copy, wasRefused=True).responses == first.responses


def test_another_device_says_that_a_text_is_cut():
    first = in_site(is_homework=True)
    first.write(3, noise(1))
    second = in_site(is_homework=True, suspendData=first.state["siteReport"]["suspendData"])
    assert "only the start of your answers to these steps: 4" in second.text("site-length")


def test_a_review_changes_nothing():
    first = in_site(is_homework=True)
    first.write(3, "Because.")
    saved = first.state["siteReport"]["suspendData"]
    first.tap("A")
    first.write(1, "3 m")
    review = in_site(is_homework=True, mode="review", suspendData=saved)
    review.tap("B")
    review.write(3, "Otherwise.")
    review.open(first.hand_in())
    assert review.responses == {3: Response("Because.")} and "review" in review.session.refusal


def test_a_damaged_record_is_reported_and_not_overwritten():
    student = in_site(suspendData="rubbish", location="99")
    assert "cannot be read" in student.session.notice and student.state["siteReport"]["suspendData"] is None
