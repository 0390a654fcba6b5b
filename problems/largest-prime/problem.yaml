version: 1
name: The Largest Prime Below N
limits: {time_limit: 1, memory: 256, output: 8}
compare: lines
reference: miller_rabin.py
stress: [most=12, most=100, most=1000, most=100000]
groups:
  small:
    points: 30
    generate:
      smallest: n=3
      four: n=4
      prime: n=997
      after-square: n=962  # 961 = 31 * 31
      after-carmichael: n=562  # 561 passes Fermat's test
      "{1..3}": most=1000
  medium:
    points: 30
    generate:
      after-square: mode=after-square most=1000000
      long-gap: n=492227
      "{1..3}": most=1000000
  large:
    points: 40
    generate:
      largest: n=1000000000000
      after-square: mode=after-square most=1000000000000
      after-pseudoprime: n=3215031752  # 3215031751 passes Miller-Rabin for 2, 3, 5 and 7
      long-gap: n=738832928467
      "{1..3}": most=1000000000000
