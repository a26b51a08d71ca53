"""The tools to measure with. Only `switches.py` is imported before one of them is switched on."""
