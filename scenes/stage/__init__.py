"""What the scenes share. Only `adapter` imports VPython, so a scene's declarations load without it."""
