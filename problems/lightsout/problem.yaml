version: 1
name: Lights Out
source: after POJ 1222
limits: {time_limit: 4, memory: 256, output: 8}
compare: puzzle
reference: elimination.py
stress:  # the fewest lit lights first
  - mode=dark
  - mode=one-light
  - mode=two-lights
  - mode=sparse puzzles=20
  - mode=random
groups:
  edge:
    points: 20
    generate:
      dark: mode=dark
      lit: mode=lit
      one-light: mode=one-light
      one-press: mode=one-press
      patterns: mode=patterns
  random:
    points: 40
    generate:
      "{001..002}": puzzles=1
      "{003..010}": puzzles=50
  most:
    points: 40
    generate:
      random: puzzles=500
      last-first-row: mode=last-first-row puzzles=500
