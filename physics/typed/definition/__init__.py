"""Reads a [system] table: its keys, its declared values, and the meaning of each name in it."""
