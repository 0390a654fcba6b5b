"""An autograder for Gradescope: `export` writes the zip, and `__main__` runs inside it."""
