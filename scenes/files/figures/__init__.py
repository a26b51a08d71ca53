"""Figures for handouts, drawn with Matplotlib."""
