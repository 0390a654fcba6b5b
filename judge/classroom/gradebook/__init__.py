"""Results and decisions, and the grades that follow from them."""
