"""Analysis that works for any system: measurements of its motion, its theory, its twin, and the tools of chaos."""
