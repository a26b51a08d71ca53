"""A published page reads the same kinds of data file as the installed program, and unpacks each reader only on need."""

import json
from types import SimpleNamespace

import pytest
from exports import ROWS, lines, text, xls, xlsx, zipped
from lectern import NO_PIXELS, Student

pytestmark = pytest.mark.long
LOADED = "import sys; ' '.join(sorted({'openpyxl', 'xlrd', 'pint', 'physics.reading.data.runs'} & set(sys.modules)))"
READ = """
import json, numpy
from physics.reading.data import read_contents
json.dumps(numpy.column_stack(list(read_contents(bytes.fromhex({!r})).values())).tolist())
"""


def test_a_page_reads_text_archives_and_workbooks(browser, lesson_page):
    table = text("Zeit (ms);Winkel (°);x (cm)", lines("{ms};{deg};{cm}", ","))
    sheets = {"Größen": [("t (s)", "θ (rad)", "x (m)"), *ROWS]}
    with browser.new_context(offline=True, device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=lesson_page.as_uri()))

        def python(script):
            return student.page.workers[0].evaluate("script => python.runPython(script)", script)

        assert python(LOADED) == ""
        for contents in (table.encode("cp1252"), zipped({"Raw Data.csv": table}), xlsx(sheets), xls(sheets)):
            rows = json.loads(python(READ.format(contents.hex())))
            assert rows == [pytest.approx(row) for row in ROWS]
        assert python(LOADED) == "openpyxl physics.reading.data.runs xlrd" and student.errors == []
