"""A session as VPython's objects, widgets and graphs. A tab is messages in and frames out."""
