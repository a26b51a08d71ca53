"""One simulated swing, written as instruments and spreadsheets write theirs."""

import io
import zipfile

import numpy as np

COUNT = 60
T = np.arange(COUNT) / 50  # s
ANGLE = np.round(1.25 * np.cos(5 * T), 4)  # rad
X = np.round(0.4 * np.sin(ANGLE), 4)  # m
ROWS = np.column_stack([T, ANGLE, X]).tolist()
HEADER = "t (s)", "angle (rad)", "x (m)"


def lines(form="{t},{angle},{x}", mark=".", rows=ROWS):
    """A line for each row. The form can also use the row's index i, and the values in ms, degrees and cm."""
    return [
        form.format(t=t, angle=a, x=x, i=i, ms=round(1000 * t), deg=np.degrees(a), cm=100 * x).replace(".", mark)
        for i, (t, a, x) in enumerate(rows)
    ]


def text(*parts, end="\n"):
    """Lines and lists of lines, as one text."""
    return "".join(line + end for part in parts for line in ([part] if isinstance(part, str) else part))


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return packed.getvalue()


def xlsx(sheets):
    import openpyxl

    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


def xls(sheets):
    import xlwt

    book, packed = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    book.save(packed)
    return packed.getvalue()
