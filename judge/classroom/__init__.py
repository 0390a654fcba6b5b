"""Grade a class: read its download and roster, judge and score the work, and write the results."""
