"""The three scenes, the stage that they share, and the `precess` command. Only the command is public."""

__version__ = "1.0.0"
