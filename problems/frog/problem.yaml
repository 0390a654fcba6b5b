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
      row-of-three: picture=xxx
      row-of-four: picture=xxxx
      column-of-three: picture=x/x/x
      row-starts-late: picture=.xxx
      row-stops-early: picture=xxx.
      column-starts-late: picture=./x/x/x
      column-stops-early: picture=x/x/x/.
      row-with-a-hole: picture=xxx.x.
      uneven-hops: picture=xx.x
      row-long-hops: picture=x.x.x
      column-long-hops: picture=x/./x/./x
      first-row: picture=xxx/.../...
      last-row: picture=.../.../xxx
      first-column: picture=x../x../x..
      last-column: picture=..x/..x/..x
      diagonal: picture=x../.x./..x
      other-diagonal: picture=..x/.x./x..
      diagonal-starts-late: picture=..../..x./.x../x...
      diagonal-stops-early: picture=...x/..x./.x../....
      cuts-a-corner: picture=..x../...x./....x/.....
      leaves-on-the-left: picture=..x.x/.x.../x..../...../.....
      row-starts-later: picture=..xxx
      column-and-a-stray: picture=x./xx/x.
      knight: picture=....x/..x../x....
      off-the-border: picture=......./.x.x.x./.......
      wraps-around: picture=..xx/xx..  # a path, if a row's end led into the next row
      longer-comes-later: picture=x.x.x/xxxxx
      longer-by-one: picture=xxx/x../x../x..
      after-a-hop-too-wide: picture=x.x/x../x..  # the pair to the right must not end the search
  medium:
    points: 30
    generate:
      "{1..2}": rows=60 columns=200 plants=600
      "{3..4}": rows=5000 columns=900 plants=600
      starts-inside: mode=starts-inside rows=500 columns=300
      stops-inside: mode=stops-inside rows=300 columns=500
      longest-hops: rows=5000 columns=5000 at=2,2/2501,2501/5000,5000
      longest-hops-left: rows=5000 columns=5000 at=1,5000/2500,2501/4999,2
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
