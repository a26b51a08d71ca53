"""A script for the page's Python: each file in sources.zip, compiled, under the same name in compiled.zip."""

import marshal
import zipfile
from importlib.util import MAGIC_NUMBER

HEADER = MAGIC_NUMBER + bytes(12)  # with no date, since there will be no source to compare it with

with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for name in sources.namelist():
        code = compile(
            sources.read(name), name.partition("/")[2], "exec", dont_inherit=True, optimize=2
        )  # with no docstrings
        compiled.writestr(name, HEADER + marshal.dumps(code))
