"""Writes numbers, units and formulas for people to read."""
