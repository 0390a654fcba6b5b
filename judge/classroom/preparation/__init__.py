"""From what `grade` is given to what it must judge. Nothing is run."""
