"""Which program counts for which problem, and whether a choice of ours could change that."""
