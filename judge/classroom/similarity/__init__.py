"""Look for copied work. It is evidence for a person, and no part of any grade or feedback."""
