"""Derives a typed system's equations of motion, and evaluates them as a `System`.

Begin with `equations.py`, which holds the terms, and `base.py`, which evaluates any term with one set of values.
`system.py` is the class that the solver sees. It takes each of its capabilities from one of the other modules.
"""
