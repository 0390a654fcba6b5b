"""Make inputs that a problem does not have, and shrink one that a solution fails on."""
