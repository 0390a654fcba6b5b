"""Small edits of a Python program, and the searches over them."""
