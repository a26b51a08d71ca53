"""What can be said of any system's motion: its events, its measurements, its theory and its twin."""
