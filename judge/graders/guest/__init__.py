"""Code that runs unit tests in the contestant's interpreter. This folder is put on its path."""
