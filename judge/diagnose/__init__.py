"""From a source, an outcome and an output to what went wrong, as data. Nothing here runs."""
