"""Scripts that the contestant's interpreter runs. They use only Python 3.8's own library."""
