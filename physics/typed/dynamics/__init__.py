"""A typed system's equations of motion, and the `System` that evaluates them."""
