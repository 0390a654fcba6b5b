"""Find the programs that a folder of files could hold, and rank them by the evidence."""
