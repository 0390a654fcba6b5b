"""How each kind of problem has its cases run and decided. Each kind is one file here."""
