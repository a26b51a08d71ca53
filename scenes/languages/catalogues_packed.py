"""Takes the place of `catalogues.py` in a published page, which has no Babel.

Each catalogue was written out as compressed JSON when the page was made, and is unpacked when it is first used.
"""

import json
from functools import cache
from pathlib import Path

from physics.translation import Language

FOLDER = Path(__file__).parent
SUFFIX = ".json.xz"
PAGE = "page"  # as in `catalogues.py`


def codes() -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in FOLDER.glob(f"*{SUFFIX}"))


@cache
def installed(code: str) -> Language:
    import lzma

    return Language(**json.loads(lzma.decompress((FOLDER / f"{code}{SUFFIX}").read_bytes())))


def packed(language: Language) -> bytes:
    """The contents of the file that `installed` reads."""
    import lzma

    fields = {name: getattr(language, name) for name in Language.__match_args__}
    return lzma.compress(json.dumps(fields, ensure_ascii=False).encode(errors="replace"))
