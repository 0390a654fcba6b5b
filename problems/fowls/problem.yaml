version: 1
name: A Hundred Fowls
limits: {time_limit: 1, memory: 256, output: 8}
compare: lines
reference: one_loop.py
stress: [mode=any most=6, mode=any most=20, most=30, most=300]
groups:
  small:
    points: 50
    generate:
      smallest: birds=1 coins=1
      one-cock: birds=1 coins=5
      one-hen: birds=1 coins=3
      only-chicks: birds=300 coins=100
      "{1..5}": most=300
      any-{1..2}: mode=any most=300
      three-chicks: birds=3 coins=1
      one-of-each: birds=5 coins=9
      two-ways: birds=7 coins=21  # 0 7 0 and 4 0 3
      four-chicks: birds=4 coins=1  # a way, if the chicks' price is rounded down
      minus-one-cock: birds=4 coins=2  # -1 2 3
      minus-one-hen: birds=3 coins=3  # 1 -1 3
      minus-three-chicks: birds=1 coins=11  # 0 4 -3
      coins-left-over: birds=2 coins=12
      largest: birds=300 coins=300
  large:
    points: 50
    generate:
      largest: birds=100000 coins=100000
      most-ways: birds=33336 coins=100000
      only-cocks: birds=20000 coins=100000
      too-few-coins: birds=100000 coins=1
      "{1..3}": most=100000
      only-hens: birds=33333 coins=99999
      only-chicks: birds=99999 coins=33333
      too-many-coins: birds=1 coins=100000
