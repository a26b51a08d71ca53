"""Makes one HTML file that holds the whole program, with a Python to run it."""
