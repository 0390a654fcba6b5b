"""This package has the course sites. To add one, subclass `Site` and list it in `registry`."""
