"""The scenes, the page that shows them, and the `precess` command."""

__version__ = "1.2.0"
