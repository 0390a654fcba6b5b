"""All that is known of each course site. To add one, subclass `Site` and list it in `registry`."""
