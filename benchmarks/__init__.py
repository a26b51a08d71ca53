"""Measurements of speed and endurance. Run `python -m benchmarks`."""
