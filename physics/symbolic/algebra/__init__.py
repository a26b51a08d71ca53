"""Arithmetic as a graph of shared terms: how it is built, differentiated, and turned into code."""
