"""From folders and settings files to records. Nothing here executes anything."""
