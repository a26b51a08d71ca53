"""The vocabulary of a three-dimensional drawing: the pen, its shapes, trails, and what the camera must frame."""
