"""Expressions as people write them: their names, their grammar, their dimensions, and their typesetting."""
