"""Read a class's download, and sort its files by student. Nothing is unpacked to disk."""
