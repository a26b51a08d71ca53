"""Reads expressions as people write them, and typesets them: their names, their grammar and their dimensions."""
