"""Reads a system's `source` from standard input, and prints each step of its derivation as a line of JSON."""

import json
import os
import sys
import threading

from ...model.doubts import collected
from ..definition.system_table import Definition
from ..equations import derive
from . import steps
from .writing import Writer

TIME_LIMIT = 60.0  # s; SymPy's simplifying has no bound of its own

watchdog = threading.Timer(TIME_LIMIT, os._exit, [1])
watchdog.daemon = True
watchdog.start()
with collected():  # any warnings were given when the system was first made
    _, table = json.load(sys.stdin)
    equations = derive(Definition(table))
writer = Writer(equations)
for step in steps(equations):
    print(json.dumps([step, writer.lines(step)]), flush=True)
