"""`judge review` serves a local page on which a person decides. Scoring is in `gradebook`."""
