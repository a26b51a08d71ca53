"""The figure of a fit that the page's File panel offers."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from physics.fitting.result import Fit
from physics.translation import tr


def fit_as_png(fit: Fit) -> bytes:
    if not find_spec("matplotlib"):
        raise ValueError(
            tr(
                "This figure needs Matplotlib. Press Save, "
                "and then run `python run.py fit FILE --out report.png` on that file, which installs it; "
                'or run `pip install ".[plot]"` in the Precess folder.'
            )
        )
    from scenes.files.figures import fit_figure, sheet  # imported here, so that the launch does not wait for them

    file, path = BytesIO(), Path("fit.png")
    figure = sheet.blank(path, sheet.SIZE)
    fit_figure.draw_fit(figure, fit, sheet.Style())
    sheet.save(figure, file, path)
    return file.getvalue()
