"""From a folder or zip to each student's source for each problem. Nothing is unpacked to disk."""
