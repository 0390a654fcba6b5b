"""Readers of Java sources: the outline of a file, and what each name in it is bound to."""
