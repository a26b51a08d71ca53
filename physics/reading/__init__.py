"""Turns scenario files, and values as people type them, into systems."""
