"""Look for copied work. The result is evidence for a person, and no part of a grade or feedback."""
