"""Store a class's results and people's decisions, and compute the grades from them."""
