version: 1
name: Lights Out, any size
limits: {time_limit: 2, memory: 256, output: 8}
compare: checker
reference: symbolic_first_row.py
stress: [most=1, most=2, most=3, most=5, most=9]
groups:
  tiny:
    points: 20
    generate:
      single-light: most=1 puzzles=4
      "{1..3}": most=3 puzzles=30
  small:
    points: 40
    generate:
      "{1..3}": most=8 puzzles=50
      singular: mode=singular most=8 puzzles=40
  large:
    points: 40
    generate:
      "{1..2}": most=30 puzzles=40
      lines: mode=lines most=30 puzzles=30
      singular: mode=singular most=30 puzzles=30
      largest: mode=largest most=30 puzzles=100
