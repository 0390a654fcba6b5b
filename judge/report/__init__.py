"""Results for people and programs to read. Nothing here decides anything."""
