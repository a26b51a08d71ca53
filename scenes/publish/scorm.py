"""Packs a published page for a course site, as a SCORM 1.2 package with one sharable content object (SCO)."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

from physics.translation import translated
from scenes.declare.text.wording import one_line

PAGE = "index.html"
MAX_TITLE = 200  # characters, as IMS Content Packaging 1.1.2 allows
BODY = '<body class="published'  # The page looks for a course site only if its body has the class "scorm" too.
# There is no mastery score, so a site leaves the status as the page reports it.
MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{identifier}" version="1"
          xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
          xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="organization">
    <organization identifier="organization">
      <title>{title}</title>
      <item identifier="sheet" identifierref="page" isvisible="true">
        <title>{title}</title>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="{page}">
      <file href="{page}"/>
    </resource>
  </resources>
</manifest>
"""


def _line(title: str) -> str:
    return one_line(title)[:MAX_TITLE] or "Precess"  # XML forbids most control codes.


def manifest(title: str) -> str:
    """Write imsmanifest.xml, with the title in the present language.

    Its identifiers depend only on the English title, so a site can replace the package in place.
    """
    identifier = f"precess-{zlib.crc32(_line(title).encode()):08x}"
    return MANIFEST.format(identifier=identifier, title=escape(_line(translated(title))), page=PAGE)


def package(title: str, html: str) -> bytes:
    """Return the .zip that holds a page. The same title and page always give the same bytes."""
    files = {"imsmanifest.xml": manifest(title), PAGE: html.replace(BODY, f"{BODY} scorm", 1)}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)  # Its date is the format's earliest, and not today's.
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file that all may read
            archive.writestr(entry, text.encode(errors="replace"), zipfile.ZIP_DEFLATED)
    return data.getvalue()
