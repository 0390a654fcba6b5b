"""Read what `judge grade` is given, and work out what it must judge. No program is run here."""
