version: 1
name: Add
scoring: cases
forbid: [eval]
