"""Moodle: the download of all submissions, and the grading worksheet."""
