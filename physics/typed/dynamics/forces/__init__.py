"""Finds the forces that the equations in generalised coordinates leave unsaid, as vectors in the room."""
