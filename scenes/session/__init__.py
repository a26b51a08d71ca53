"""The state that all tabs share. It knows nothing of pages."""
