"""The picture that a saved notebook shows of a scene. It is an output of its own, which the live scene hides."""

import base64
import uuid
from html import escape
from io import BytesIO
from typing import Any

from IPython.display import DisplayHandle
from PIL import Image

PRINTED_SIZE = 720, 405  # pixels
# Where there is no kernel, JupyterLab writes an error in place of the widget, whose output comes just before this one.
HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .precess-still):not(:has(.precess-scene)) { display: none; }</style>"
)


def _encoded(picture: Image.Image, file_format: str, **options: int) -> str:
    file = BytesIO()
    picture.save(file, file_format, quality=80, **options)
    return base64.b64encode(file.getvalue()).decode()


class Still:
    """One scene's picture, which can be replaced in every output that shows it."""

    def __init__(self) -> None:
        self.name = uuid.uuid4().hex
        self._handle = DisplayHandle(self.name)  # type: ignore[no-untyped-call]
        self._contents: dict[str, Any] = {}

    def replace(self, png: bytes, description: str) -> None:
        """Take a new picture. It is kept in two forms, since a notebook that is turned into a PDF shows no HTML."""
        was_shown = bool(self._contents)
        picture = Image.open(BytesIO(png), formats=["PNG"]).convert("RGB")
        source = f"data:image/webp;base64,{_encoded(picture, 'WEBP', method=1)}"  # This method is among the quickest.
        image = f'<img src="{source}" alt="{escape(description)}" style="max-width: 100%">'
        picture.thumbnail(PRINTED_SIZE)
        self._contents = {
            "text/html": f'{HIDE_DEAD_WIDGET}<div class="precess-still precess-still-{self.name}">{image}</div>',
            "image/jpeg": _encoded(picture, "JPEG"),
            "text/plain": description,
        }
        if was_shown:
            self._handle.update(self._contents, raw=True)  # type: ignore[no-untyped-call]

    def display(self) -> None:
        self._handle.display(self._contents, raw=True)  # type: ignore[no-untyped-call]
