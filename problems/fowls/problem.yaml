version: 1
name: A Hundred Fowls
limits: {time_limit: 1, memory: 256, output: 8}
compare: lines
reference: one_loop.py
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
  large:
    points: 50
    generate:
      largest: birds=100000 coins=100000
      most-ways: birds=33336 coins=100000
      only-cocks: birds=20000 coins=100000
      too-few-coins: birds=100000 coins=1
      "{1..3}": most=100000
