"""Runs the command, for `python -m scenes`."""

import sys
from pathlib import Path

# `python -m` puts the working directory first, where a student's own physics.py would hide ours.
if not sys.flags.safe_path:
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from scenes.cli import main

sys.exit(main())
