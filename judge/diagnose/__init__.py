"""Find out why a case failed, from its source, outcome and output. No program is run here."""
