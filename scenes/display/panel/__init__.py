"""The side panel and the menus: the controls that the user works."""
