"""What `judge grade` writes."""
