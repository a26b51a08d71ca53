"""From a scenario file, and from values as people type them, to a system."""
