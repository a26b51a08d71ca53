"""Holds the editor, and the texts that the user has typed in it."""
