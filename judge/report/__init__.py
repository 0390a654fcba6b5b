"""Turn results into text for people and JSON for programs. This package decides no verdict."""
