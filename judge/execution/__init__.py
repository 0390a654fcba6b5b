"""Build a program and run it on one core: a solution on a case, or one of a problem's tools."""
