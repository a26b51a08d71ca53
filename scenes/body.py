"""Run this file to show the tumbling body."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])  # the project's root takes this folder's place
    from scenes.cli import main

    sys.exit(main(["body", *sys.argv[1:]]))
