"""Keeps a typed system on its constraints: at its start, after an event, and from step to step."""
