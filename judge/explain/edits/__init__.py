"""Make small edits of a Python file, which could fix a mistake in it or plant one.

`source` says what an edit is and applies it, and `families` lists the edits of a file.
"""
