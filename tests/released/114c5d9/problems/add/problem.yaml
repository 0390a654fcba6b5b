version: 1
name: Add
compare: tokens
scoring: cases
