"""The files that `judge grade` writes, and the summary that it prints."""
