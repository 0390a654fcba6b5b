"""Turn (program, case) jobs into results: schedule them, decide each verdict, explain it."""
