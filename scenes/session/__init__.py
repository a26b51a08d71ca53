"""Holds the state that all browser tabs share. It knows nothing of how a page shows that state."""
