"""Find out why a program failed, by running it again in experiments, as it is and with edits.

The experiments confirm a hint, or point to the faulty line. The same edits, planted in a right
program, measure how strong a problem's cases are.
"""
