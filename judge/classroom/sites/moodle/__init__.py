"""Read Moodle's download and grading worksheet, and name the feedback files that go back."""
