version: 1
name: The Troublesome Frog
source: after OpenJudge 2812 and POJ 1054
limits: {time_limit: 3, memory: 256, output: 8}
compare: lines
reference: far_landing.py
reference_groups:
  every_hop.py: [sample, small]
stress: [side=4 plants=3, side=5 plants=5, side=7 plants=9, side=12 plants=30]
groups:
  small:
    points: 30
    generate:
      one-row: mode=full rows=1 columns=9
      one-column: mode=full rows=9 columns=1
      two-by-two: mode=full rows=2 columns=2
      no-path: mode=scattered rows=12 columns=11 plants=4
      starts-inside: mode=starts-inside rows=9 columns=12
      stops-inside: mode=stops-inside rows=12 columns=9
      "{1..6}": side=12 plants=30
  medium:
    points: 30
    generate:
      "{1..2}": rows=60 columns=200 plants=600
      "{3..4}": rows=5000 columns=900 plants=600
      starts-inside: mode=starts-inside rows=500 columns=300
      stops-inside: mode=stops-inside rows=300 columns=500
  large:
    points: 25
    generate:
      full: mode=full rows=70 columns=71
      dense: rows=90 columns=80 plants=5000
      longest: mode=full rows=1 columns=5000
      wide: rows=5000 columns=5000 plants=5000
  sparse:
    points: 15
    generate:
      "{1..2}": mode=scattered rows=5000 columns=5000 plants=5000
