"""Shows the lab: its panel, its graphs, and its data on the scene's plots. It is imported only when there are data."""
