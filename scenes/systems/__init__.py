"""How each system is shown, the lessons, and the catalogue of them."""
