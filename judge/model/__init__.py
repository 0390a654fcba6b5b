"""The frozen records that pass between layers, by subject."""
