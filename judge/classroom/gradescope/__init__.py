"""This package is an autograder for Gradescope: `export` writes its zip, and `__main__` runs it."""
