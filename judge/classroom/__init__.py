"""Grade a class: intake, roster, store, scores, and what is written for people and sites."""
