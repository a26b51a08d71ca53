"""Reads the keys that make a lesson a homework sheet: its questions, its ranges and what it allows."""
