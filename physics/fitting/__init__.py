"""Lays a system's motion over measured data, and fits the system's parameters to the data."""
