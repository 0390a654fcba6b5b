"""Which program a folder of files holds, and the evidence for it."""
