"""Shows a session as VPython's objects, widgets and graphs. A `Tab` receives messages and returns frames."""
