"""Estimates how fast and how large the motion of a typed system is, for its pilot run."""
