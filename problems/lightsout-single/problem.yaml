version: 1
name: Lights Out, one board
source: after OpenJudge 2811 and 1813
limits: {time_limit: 1, memory: 256, output: 8}
compare: lines
reference: first_row.py
stress: [lit=0, lit=1, lit=2, lit=3, lit=4, mode=random]
groups:
  edge:
    points: 40
    generate:
      dark: lit=0
      lit: lit=30
      one-light-{1..3}: lit=1
      last-first-row-{1..2}: mode=last-first-row
  random:
    points: 60
    generate:
      "{01..10}": mode=random
