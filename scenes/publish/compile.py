"""A script for the page's own Python. It compiles each file in sources.zip into compiled.zip, under the same name."""

import marshal
import zipfile
from importlib.util import MAGIC_NUMBER

HEADER = MAGIC_NUMBER + bytes(12)  # The date is left blank, since there will be no source to compare it with.

with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for name in sources.namelist():
        path = name.partition("/")[2]  # The name begins with the source's hash.
        code = compile(sources.read(name), path, "exec", dont_inherit=True, optimize=2)  # Level 2 drops docstrings.
        compiled.writestr(name, HEADER + marshal.dumps(code))
