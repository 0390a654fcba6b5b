"""Read the list of students, and find the owner of each hand-in."""
