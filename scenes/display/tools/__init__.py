"""Shows the measuring tools in a tab. This folder is imported only when one of them is first used."""
