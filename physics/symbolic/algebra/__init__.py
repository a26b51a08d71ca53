"""Represents arithmetic as a graph of shared terms, differentiates it, and turns it into code."""
