"""The figure of a fit that the page's File panel offers."""

from io import BytesIO
from pathlib import Path

from physics.fitting.result import Fit
from scenes.files.extras import require_matplotlib


def fit_as_png(fit: Fit) -> bytes:
    require_matplotlib()
    from scenes.files.figures import fit_figure, sheet  # imported here, so that the launch does not wait for them

    file, path = BytesIO(), Path("fit.png")
    figure = sheet.blank(path, sheet.SIZE)
    fit_figure.draw_fit(figure, fit, sheet.Style())
    sheet.save(figure, file, path)
    return file.getvalue()
