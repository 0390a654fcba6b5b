"""Judge hand-ins to results. Nothing here knows a student, a due time or a weight."""
