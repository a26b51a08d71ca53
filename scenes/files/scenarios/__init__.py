"""Reads and writes scenario files and lessons."""
