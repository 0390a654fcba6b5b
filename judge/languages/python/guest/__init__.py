"""Scripts that the contestant's interpreter runs: Python 3.8, standard library only."""
