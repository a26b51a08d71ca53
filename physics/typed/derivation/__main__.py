"""Reads a system's `request` from standard input, and prints each step of its derivation as a line of JSON."""

import json
import os
import sys
import threading
import traceback

from ...model.doubts import collected
from ..definition.system_table import Definition
from ..equations import derive
from .lines import packed
from .outline import symbolic_steps
from .writing import Writer

TIME_LIMIT = 60.0  # s; SymPy's simplifying has no bound of its own

watchdog = threading.Timer(TIME_LIMIT, os._exit, [1])
watchdog.daemon = True
watchdog.start()
with collected():  # any warnings were given when the system was first made
    _, table, *sizes = json.load(sys.stdin)
    equations = derive(Definition(table, *sizes))
writer = Writer(equations)
for step in symbolic_steps(equations):
    try:
        lines = writer.lines(step)
    except Exception:  # SymPy's errors have no common kind, and the other steps can still be written
        traceback.print_exc()
    else:
        print(json.dumps([step, packed(lines)]), flush=True)
