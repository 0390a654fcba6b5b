"""Generate new inputs for a problem, look for one that a solution fails, and shrink that one."""
