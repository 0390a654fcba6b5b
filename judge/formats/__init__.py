"""Read problem folders and settings files into records such as `Problem`. Nothing is run here."""
