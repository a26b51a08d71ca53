"""The scene and its graphs in words, tables and sound, for those who cannot see them."""
