"""Turns what a SCORM course site knows of a student into the state with which the page opens."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from scenes.declare.text.wording import one_line
from scenes.files.homework.hand_in import MAX_NAME, HandIn, packed, unpacked
from scenes.files.homework.suspend_data import made_whole
from scenes.session.homework.merging import joined

MAX_ID = 48  # characters; a longer id is replaced by its hash


def site_name(name: str, identity: str) -> str:
    """Join a student's name and id, so that two students of one name get different values."""
    name, identity = one_line(name), one_line(identity)
    if len(identity) > MAX_ID:
        identity = hashlib.sha256(identity.encode()).hexdigest()[:16]
    if not (name and identity):
        return (name or identity)[:MAX_NAME]
    return f"{name[: MAX_NAME - len(identity) - len(' ()')]} ({identity})"


def _read(block: str) -> HandIn | None:
    with suppress(ValueError):
        return unpacked(block)
    return None


def _resumed(at_site: HandIn | None, on_device: HandIn | None) -> list[HandIn]:
    """Join the site's answers and this device's copy. The site's come first."""
    if not (at_site and on_device and at_site.edition == on_device.edition):
        return [work for work in (at_site, on_device) if work]
    at_site = made_whole(at_site, on_device)
    if on_device.saved < at_site.saved:  # The student has gone on elsewhere since.
        return [at_site]
    return [at_site._replace(responses=joined(on_device.responses, at_site.responses), saved=on_device.saved)]


def opening_state(site: Mapping[str, Any]) -> dict[str, Any]:
    """Return what `Shelf` takes. `page/homework/site_store.js` describes the fields of `site`."""
    suspended, is_review = site["suspendData"], site["mode"] == "review"
    at_site, on_device = _read(suspended), _read(site["onDevice"])
    # A site that has no answers has begun a new attempt, unless it failed to save those of the last visit.
    if not suspended and not site["wasRefused"]:
        on_device = None
    if is_review:  # It shows what the site has, and nothing that came later.
        works = [made_whole(at_site, on_device or at_site)] if at_site else []
    else:
        works = _resumed(at_site, on_device)
    # The values were drawn for the name of the first visit, and must not change if the site now spells it otherwise.
    name = next((work.student for work in works if work.student), site_name(site["name"], site["id"]))
    blocks = [packed(work._replace(student=name)) for work in works]
    return {
        "fixedName": name,
        "mayStartAfresh": False,
        "isReadOnly": is_review,
        "works": [*blocks, suspended] if suspended and not at_site else blocks,  # The shelf reports a damaged one.
        "site": {"responses": at_site.responses if at_site else {}, "isRecording": site["mode"] == "normal"},
    }
